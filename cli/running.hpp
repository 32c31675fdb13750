// Steps that the commands share while they run.
#pragma once

#include <string>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/report.hpp"
#include "held.hpp"
#include "paths.hpp"

namespace gapless::cli {

/// The library sees a table and not its file, so the name is added to its complaints here.
template <class Work>
auto about_file(const std::string& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    throw Error(error.kind(), input_name(path) + ": " + error.what());
  }
}

/// What a page calls the input at `path`.
std::string title_of(const std::string& path);

ReportOptions report_options(const Request& request, const TableFile& file,
                             const std::vector<std::string>& warnings);

/// For commands that compute nothing on a GPU: asking for one that is absent is still an error.
void require_device(const Context& context);

}  // namespace gapless::cli

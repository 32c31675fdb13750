#pragma once

#include <string>

#include "core/require.hpp"
#include "io/output.hpp"
#include "io/write_table.hpp"

namespace gapless {

/// For a result that is written with commas. A .tsv file gets tabs, and a path that names a format
/// without labels is refused.
inline Output& open_labelled_output(Outputs& outputs, const std::string& path) {
  require_option(format_of_path(path).value_or(FileFormat::csv) == FileFormat::csv,
                 path + ": this result has labels, so it is CSV; name a .csv file");
  Output& output = open_output(outputs, path);
  if (delimiter_of_copy("", ',', path) == '\t') output.change_delimiter(',', '\t');
  return output;
}

}  // namespace gapless

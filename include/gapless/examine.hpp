// How a file is read, and the options that suit it.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gapless/files.hpp"

namespace gapless {

struct Examination {
  /// Read with `options` added. Without one there is a `failure`.
  std::optional<TableFile> file;
  std::exception_ptr failure;
  /// Such as {"decimal_mark", "comma"}. After a failure, those that were found before it.
  std::vector<std::pair<std::string, std::string>> facts;
  /// Why the file is refused under the given options alone.
  std::vector<std::string> doubts;
  /// Words of a command line: the likeliest answers to the doubts, and what else suits the file.
  std::vector<std::string> options;
};

/// Reads a file as `TableFile` does, but goes on past each refusal that an option settles.
Examination examine(const Context& context, const std::string& path, ReadOptions options = {});

}  // namespace gapless

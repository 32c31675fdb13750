#pragma once

#include <string>
#include <vector>

#include "gapless/mapping_files.hpp"
#include "table/label_index.hpp"

namespace gapless {

/// The sources of all files, end to end. Each value column is one vector.
struct SourceValues {
  LabelIndex ids;
  std::vector<std::string> columns;
  std::vector<std::vector<double>> reals;
  /// The same, exactly; empty if some value is not whole.
  std::vector<std::vector<std::int64_t>> integers;
  /// Where the first whole number stands that a float64 rounds; empty if there is none.
  std::string first_too_long;
  std::vector<std::string> warnings;
};

SourceValues read_values(const Context& context, const MapOptions& options,
                         const std::vector<std::string>& paths);

}  // namespace gapless

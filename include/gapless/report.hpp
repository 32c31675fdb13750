// One HTML page about a filled table, which needs no network and no other file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/compare.hpp"
#include "gapless/context.hpp"
#include "gapless/files.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// What a page tells besides the table and its fills.
struct ReportOptions {
  std::string title;                  ///< Such as the name of the table's file.
  std::vector<std::string> warnings;  ///< Shown in place of those in the summary.
  double level = 0.9;                 ///< That the intervals were asked for.
  int first_number = 0;               ///< Of rows and columns that have no labels.
  bool is_prediction = false;         ///< The holdout then dates from when the model was made.
  /// Shown in place of the holdout's two errors.
  std::optional<Comparison> comparison;
};

/// The page stays within a few megabytes for a table of any size, and says what it averaged or
/// left out to do so.
void write_report(const Context& context, const ReportOptions& options, const Table& table,
                  const FilledTable& result, const std::string& path, Outputs& outputs);

void write_report(const Context& context, const ReportOptions& options, const Table& table,
                  std::span<const Cell> wanted, const FilledCells& result, const std::string& path,
                  Outputs& outputs);

}  // namespace gapless

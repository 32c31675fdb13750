// What the reader of any format hands back.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/counters.hpp"
#include "gapless/table.hpp"
#include "io/bands.hpp"
#include "io/csv_fields.hpp"
#include "io/input.hpp"
#include "io/notes.hpp"
#include "io/output.hpp"
#include "table/numbers.hpp"
#include "table/time_notation.hpp"

namespace gapless {

enum class FileFormat { csv, npy, matrix_market };

/// What the file calls its rows and columns, so that other files can refer to its cells.
struct CellNaming {
  std::string row;                ///< The header over the row labels.
  std::vector<std::string> keys;  ///< The headers of the parts of a column label.
  std::optional<TimeNotation> time;
  double time_tolerance = 0;  ///< How far from its row's time a label may lie.
  int first_number = 0;       ///< Of rows and columns that have no labels.
};

/// Writes a file again as it was read, given the labels of its table, and its cells and fills.
using Rewriter = std::function<void(const Context&, const Table&, const FileFills&, Output&)>;

struct Reading {
  Table table;  ///< Its matrix has a shape and no cells if there is a store.
  std::shared_ptr<const CellStore> store;
  std::int64_t layout_bytes = 0;  ///< The memory that is held beside the table.
  FileFormat format = FileFormat::csv;
  std::optional<Dialect> dialect;  ///< Of CSV.
  std::string description;
  std::vector<std::string> warnings;
  Notes notes;
  CellNaming naming;
  bool holds_rates = false;  ///< The file holds their counters.
  std::vector<GapTotal> totals;
  std::optional<double> step;  ///< Of the grid onto which the times were moved, if they were.
  /// The table's row for each of the file's, where the two differ.
  std::vector<std::int64_t> file_rows;
  Rewriter rewrite;  ///< Absent if the table came from no file.
};

/// Appends the label of a row or column as a CSV field, or its number if there are no labels.
void append_label(std::string& line, const std::vector<std::string>& labels, std::int64_t index,
                  int first_number, char delimiter);

/// The word for `status` in a file.
std::string_view status_word(CellStatus status);

/// Appends the fields `value,lower,upper,status`, or `value,status` without bounds.
void append_answer(std::string& line, const Answer& answer, bool with_bounds,
                   const FillFormat& format, const Dialect& dialect);

/// Throws the error for two lines that give one cell different values. `likely_keys`, a list for
/// `--key`, is a better remedy than any other.
[[noreturn]] void reject_clash(const Input& input, const char* earlier, const char* later,
                               std::string_view cell, std::string_view other_remedy = {},
                               const std::string& likely_keys = {});

}  // namespace gapless

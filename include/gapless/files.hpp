// Tables in files: wide and long CSV, NumPy and Matrix Market, each plain or gzipped.
// The path "-" is standard input or output.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/fill.hpp"
#include "gapless/table.hpp"

namespace gapless {

/// What to do when a long table gives one cell two different values.
enum class Duplicates { error, mean, sum, last };

/// How a CSV file is written. What is not given is found from the contents.
struct CsvOptions {
  std::string encoding;              ///< As iconv names it. A byte-order mark overrides it.
  std::optional<char> delimiter;     ///< A space stands for any run of spaces.
  std::optional<char> decimal_mark;  ///< '.' or ','
  std::optional<int> skipped_lines;  ///< Above the header.
  std::optional<bool> has_header;
};

/// Which parts of a date such as 03/04/05 are the day, the month and the year.
enum class DateOrder { automatic, day_month_year, month_day_year, year_month_day };

struct TimeOptions {
  /// Of times without an offset: a name such as "America/Toronto", or an offset such as "+05:30".
  std::string zone;
  DateOrder date_order = DateOrder::automatic;
};

struct ReadOptions {
  CsvOptions csv;

  // Names of a long table's columns; obvious names are found without them.
  std::string time;
  std::vector<std::string> keys;
  std::string row;
  std::string column;
  std::vector<std::string> values;
  std::vector<std::string> ignored;  ///< Columns that are only copied, in a wide table too.

  std::vector<std::string> missing;  ///< More spellings or values that mean a hole.
  Duplicates duplicates = Duplicates::error;
  std::optional<double> step;    ///< Puts rows on a regular grid, in seconds or steps.
  std::optional<int> time_axis;  ///< For files without labels: 0 if rows are time, 1 if columns.
  TimeOptions times;

  bool counter = false;             ///< The values are cumulative, and the table gets their rates.
  std::optional<int> counter_bits;  ///< 32 or 64; by default the readings tell.
};

/// Files that appear whole and together on `commit`, or not at all.
class Outputs {
 public:
  Outputs();
  ~Outputs();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  void commit();

  // For the library's own use.
  class Staged;
  Staged& staged() { return *staged_; }

 private:
  std::unique_ptr<Staged> staged_;
};

/// A table and the layout of its file, so that results go out the way the input came in.
class TableFile {
 public:
  TableFile(const Context& context, const std::string& path, const ReadOptions& options = {});
  /// Takes a table from memory, which messages call `name`. It is written as by `write_table`.
  TableFile(Table table, const std::string& name);
  ~TableFile();
  TableFile(TableFile&&) noexcept;
  TableFile& operator=(TableFile&&) noexcept;

  [[nodiscard]] const Table& table() const;
  /// Such as "wide CSV".
  [[nodiscard]] std::string format() const;
  /// What the file calls its first row and column if they have no labels: 0 or 1.
  [[nodiscard]] int first_number() const;
  /// Oddities that did not stop the reading.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// Writes the file again with its holes taken from `filled`, and known cells as they were.
  /// The ending of `path` may ask for another format.
  void write_filled(const Context& context, const Matrix& filled, const std::string& path,
                    Outputs& outputs) const;
  /// Writes one line for each hole: its labels, its value in `filled`, the ends of its interval
  /// and its status.
  void write_cells(const Context& context, const Matrix& filled,
                   const std::optional<Intervals>& intervals, const std::string& path,
                   Outputs& outputs) const;

  // For the library's own use.
  struct Source;
  explicit TableFile(std::unique_ptr<Source> source);
  [[nodiscard]] const Source& source() const { return *source_; }

 private:
  friend class WantedCells;
  std::unique_ptr<Source> source_;
};

/// A file that lists cells of a table by their labels.
class WantedCells {
 public:
  WantedCells(const Context& context, const std::string& path, const TableFile& file);
  ~WantedCells();
  WantedCells(WantedCells&&) noexcept;
  WantedCells& operator=(WantedCells&&) noexcept;

  [[nodiscard]] std::span<const Cell> cells() const;
  /// Writes the list again, with a value and a status on each line, and between them the ends of
  /// the interval if `with_bounds`.
  void write_answers(std::span<const Answer> answers, bool with_bounds, const std::string& path,
                     Outputs& outputs) const;

 private:
  struct Source;
  std::unique_ptr<Source> source_;
};

/// The files of one fill. Those that are not wanted are empty.
struct FillPaths {
  std::string table;
  std::string wanted;  ///< A list of cells. `filled` then gets their answers.
  std::string filled;
  std::string cells;
  std::string model;
};

struct FilledFile {
  std::string format;
  FillSummary summary;  ///< With the warnings of the reading too.
};

/// Fills from file to file, so that neither the table nor its fills need fit in memory. Under
/// `mpirun` every process makes the same call, and only the first has results.
FilledFile fill_file(const Context& context, const ReadOptions& reading, const FillOptions& options,
                     const FillPaths& paths, Outputs& outputs);

/// False in all but one of the processes that `mpirun` started.
bool is_first_process();

/// Writes a table that came from no file, in the format that the ending of `path` names. As CSV,
/// a dense table is wide and a sparse one is long.
void write_table(const Context& context, const Table& table, const std::string& path,
                 Outputs& outputs);

}  // namespace gapless

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "io/csv_syntax.hpp"
#include "io/field_scan.hpp"
#include "io/input.hpp"
#include "io/value_parser.hpp"

namespace gapless {

/// A run of whole records, for one task.
struct CsvChunk {
  std::string_view text;
  std::int64_t first_record = 0;
  std::int64_t records = 0;
};

/// A CSV file whose dialect is known, but not yet the meaning of its columns.
class CsvFile {
 public:
  explicit CsvFile(Input input);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }

  /// The first record, which may be a header, and the text of its fields.
  [[nodiscard]] std::string_view first_record() const { return first_record_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t width() const { return names_.size(); }
  /// The bare fields in one column of the next few records.
  [[nodiscard]] const std::vector<std::string_view>& sample(std::size_t column) const {
    return sample_[column];
  }

  /// Cuts the records into chunks, the same ones at any number of threads.
  [[nodiscard]] std::vector<CsvChunk> chunks(const Context& context, bool has_header) const;

  /// Calls `visit(number, record)` for the records of a chunk, blank lines aside.
  template <class Visit>
  void for_each_record(const CsvChunk& chunk, Visit&& visit) const {
    std::int64_t number = chunk.first_record;
    for (RecordCursor cursor(chunk.text, dialect_); !cursor.done();) {
      const std::string_view record = cursor.next();
      if (!is_blank(record)) visit(number++, record);
    }
    input_.let_go(chunk.text);
  }

  /// Splits a record, and rejects it unless it has as many fields as the first.
  void split(std::string_view record, std::vector<std::string_view>& fields) const;
  [[noreturn]] void reject_ragged(std::string_view record) const;

  /// The number in a field, NaN for a hole, and nothing for other text.
  [[nodiscard]] std::optional<double> value_of(std::string_view field,
                                               const ValueParser& parser) const {
    double number = 0;
    if (read_short_decimal(field, text_, number)) return parser.screen(number);
    return parser.parse(bare(field));
  }

  /// Whether a record holds nothing but delimiters, as a spreadsheet's empty row does.
  [[nodiscard]] bool is_empty_row(std::string_view record) const;
  /// From now on, such records count as blank lines.
  void skip_empty_rows() { skips_empty_rows_ = true; }
  /// The header line with more columns. A name that is taken gets "fill_" before it.
  [[nodiscard]] std::string header_with(std::initializer_list<std::string> added) const;

 private:
  /// In a file of one column an empty line is a hole, not a blank.
  [[nodiscard]] bool is_blank(std::string_view record) const {
    if (!record.empty() && record.front() != dialect_.delimiter && !is_space(record.front())) {
      return false;
    }
    return width() > 1 && is_empty_row(record) &&
           (skips_empty_rows_ || record.find(dialect_.delimiter) == std::string_view::npos);
  }
  void reject_stray_quote(const char* quote) const;

  Input input_;
  std::string_view text_;  ///< From the first record on.
  Dialect dialect_;
  std::string_view first_record_;
  std::string_view after_first_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string_view>> sample_;
  bool skips_empty_rows_ = false;
};

}  // namespace gapless

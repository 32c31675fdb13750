#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "io/csv_head.hpp"
#include "io/csv_syntax.hpp"
#include "io/field_scan.hpp"
#include "io/input.hpp"
#include "io/notes.hpp"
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
  /// Only a reader that passes on its warnings may have a footer skipped.
  enum class Footer { skipped, refused };

  CsvFile(const Context& context, const Input& input, const CsvOptions& options,
          Footer footer = Footer::skipped);

  /// What all views point into: the given input, or its copy in UTF-8 and with plain separators.
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  /// Tells how the text was read.
  void describe(Notes& notes) const;
  /// Adds those of the guesses that deserve a look.
  void add_warnings(std::vector<std::string>& warnings) const;

  /// All that comes before the first record, such as a byte-order mark and titles.
  [[nodiscard]] std::string_view preamble() const {
    return {input_.bytes().data(), head_.first.data()};
  }
  /// The first record, which may be a header, and the text of its fields.
  [[nodiscard]] std::string_view first_record() const { return head_.first; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t width() const { return names_.size(); }
  /// What the options say.
  [[nodiscard]] std::optional<bool> has_header() const { return has_header_; }
  /// The bare fields in one column of the next few records.
  [[nodiscard]] const std::vector<std::string_view>& sample(std::size_t column) const {
    return sample_[column];
  }

  /// The records in chunks, the same ones at any number of threads.
  [[nodiscard]] std::vector<CsvChunk> chunks(bool has_header) const;

  /// Calls `visit(number, record)` for the records of a chunk, without trailing separators. Blank
  /// lines, comments and repeated headers are no records.
  template <class Visit>
  void for_each_record(const CsvChunk& chunk, Visit&& visit) const {
    std::int64_t number = chunk.first_record;
    for (RecordCursor cursor(chunk.text, dialect_); !cursor.done();) {
      const std::string_view record = cursor.next();
      if (!is_skipped(record)) visit(number++, without_surplus(record));
    }
    input_.let_go(chunk.text);
  }

  /// Splits a record, and rejects it unless it has as many fields as the first.
  void split(std::string_view record, std::vector<std::string_view>& fields) const;
  [[noreturn]] void reject_ragged(std::string_view record) const;

  /// One that knows the file's decimal mark.
  [[nodiscard]] ValueParser parser(const std::vector<std::string>& missing) const {
    return ValueParser(missing, dialect_.decimal_mark);
  }
  /// The number in a field, NaN for a hole, and nothing for other text.
  [[nodiscard]] std::optional<double> value_of(std::string_view field,
                                               const ValueParser& parser) const {
    double number = 0;
    if (read_short_decimal(field, text_, parser.decimal_mark(), number)) {
      return parser.screen(number);
    }
    return parser.parse(bare(field));
  }

  /// Whether a record holds nothing but delimiters, as a spreadsheet's empty row does.
  [[nodiscard]] bool is_empty_row(std::string_view record) const;
  /// From now on, such records count as blank lines.
  void skip_empty_rows() { skips_empty_rows_ = true; }
  /// Between spaces, a time with a space in it gets quotes only if those of `column` have them.
  void append_time(std::string& line, std::string_view time, std::size_t column) const;
  /// The preamble and the header, with more columns. A name that is taken gets "fill_" before it.
  [[nodiscard]] std::string header_with(const std::vector<std::string>& added) const;

 private:
  enum class LineKind { data, empty_row, blank, comment, repeat };

  /// About a megabyte of whole lines below the first record.
  struct Stretch {
    [[nodiscard]] std::int64_t count(LineKind kind) const { return lines[static_cast<int>(kind)]; }

    std::string_view text;
    std::array<std::int64_t, 5> lines{};
    bool is_utf8 = true;
    const char* stray_quote = nullptr;
    const char* comment_like_data = nullptr;
    std::string_view long_line;
  };

  // Both return whether the text is UTF-8.
  bool lay_out(const Context& context, Input input, CsvOptions options);
  bool survey(const Context& context, std::string_view lines);
  [[nodiscard]] Stretch survey_stretch(std::string_view text, const char* limit) const;
  void read_names();
  /// Sets `footer_`, and returns the lines above it.
  std::string_view cut_footer(std::string_view lines);
  void take_sample(std::string_view lines);
  void reject_stray_quote(const char* quote) const;

  [[nodiscard]] LineKind kind_of(std::string_view record) const {
    const bool is_plain = !record.empty() && !may_be_aside_[static_cast<unsigned char>(record[0])];
    return is_plain ? LineKind::data : kind_of_odd(record);
  }
  [[nodiscard]] LineKind kind_of_odd(std::string_view record) const;
  [[nodiscard]] bool is_like_footer(std::string_view line) const;
  /// In any letter case and quoting.
  [[nodiscard]] bool repeats_header(std::string_view record) const;
  [[nodiscard]] bool is_skipped(std::string_view record) const {
    const LineKind kind = kind_of(record);
    return kind != LineKind::data && (kind != LineKind::empty_row || skips_empty_rows_);
  }
  [[nodiscard]] std::string_view without_surplus(std::string_view record) const {
    return head_.surplus == 0 ? record : cut_surplus(record);
  }
  [[nodiscard]] std::string_view cut_surplus(std::string_view record) const;

  Input input_;
  std::optional<bool> has_header_;
  bool skips_footer_;
  std::string_view text_;  ///< From the first line that may belong to the table.
  Dialect dialect_;
  CsvHead head_;
  std::array<bool, 256> may_be_aside_{};  ///< By a line's first byte.
  std::vector<std::string> names_;
  std::vector<std::vector<std::string_view>> sample_;
  std::vector<Stretch> stretches_;
  std::vector<std::string_view> footer_;  ///< Its last line first.
  bool doubts_encoding_ = false;
  bool skips_empty_rows_ = false;
};

}  // namespace gapless

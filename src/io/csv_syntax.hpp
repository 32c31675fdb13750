// The records and fields of RFC 4180, as views into the text.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/text.hpp"

namespace gapless {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
inline constexpr const char* usual_encoding = "UTF-8";

// The delimiters that stand for separating spaces while a file is read and written.
inline constexpr char run_of_spaces = '\x1f';
inline constexpr char single_space = '\x1e';

constexpr bool stands_for_spaces(char delimiter) {
  return delimiter == run_of_spaces || delimiter == single_space;
}

/// Whether a user may name `letter` as the delimiter.
bool can_delimit(char letter);
/// The delimiter that a line such as "sep=;" names for spreadsheets.
std::optional<char> named_delimiter(std::string_view line);
/// Such as "semicolon".
std::string delimiter_name(char delimiter);

struct Dialect {
  char delimiter = ',';
  std::string_view line_end = "\n";
  std::optional<char> decimal_mark;  ///< Nothing if no number shows it. A point is then written.
  std::string encoding = usual_encoding;
  bool has_byte_order_mark = false;
};

/// A line that is a comment whatever fields it seems to have.
inline bool is_comment(std::string_view line) {
  return line.starts_with("# ") || line == "#";
}

/// The first `letter` in `[at, end)`, or else `end`.
inline const char* find_letter(const char* at, const char* end, char letter) {
  const void* found = std::memchr(at, letter, end - at);
  return found ? static_cast<const char*>(found) : end;
}

/// Just past the quote that closes the one at `opening`; null if there is none.
const char* past_closing_quote(const char* opening, const char* end);

/// Walks over the records of some text. A record comes without its line end.
class RecordCursor {
 public:
  /// Yields the records that start in `text`. The last may run on, as far as `limit`.
  RecordCursor(std::string_view text, const char* limit, const Dialect& dialect);
  RecordCursor(std::string_view text, const Dialect& dialect)
      : RecordCursor(text, text.data() + text.size(), dialect) {}

  [[nodiscard]] bool done() const { return at_ >= stop_; }

  std::string_view next() {
    const char* begin = at_;
    const char* end = find_letter(begin, limit_, newline_);
    if (next_quote_ < end) end = end_of_quoted_record();
    at_ = end + (end != limit_);
    while (end != begin && end[-1] == '\r') --end;
    return {begin, end};
  }

  /// Where the next record starts.
  [[nodiscard]] const char* position() const { return at_; }
  /// The first quote so far that opens a field and is not closed at that field's end, or null.
  [[nodiscard]] const char* stray_quote() const { return stray_quote_; }

 private:
  const char* end_of_quoted_record();

  const char* at_;
  const char* stop_;
  const char* limit_;
  const char* next_quote_;
  const char* stray_quote_ = nullptr;
  char delimiter_;
  char newline_;
};

/// The end of the field that starts at `at`, in a record that ends at `end`.
inline const char* field_end(const char* at, const char* end, char delimiter) {
  while (at != end && *at == ' ') ++at;
  if (at != end && *at == '"') {
    at = past_closing_quote(at, end);
    if (at == nullptr) return end;
  }
  return find_letter(at, end, delimiter);
}

/// The fields of `record`, each with its quotes and padding.
std::vector<std::string_view> split_record(std::string_view record, char delimiter);
std::size_t count_fields(std::string_view record, char delimiter);
/// Without its last `count` fields if these are empty, and else as it is.
std::string_view without_last_fields(std::string_view record, char delimiter, std::size_t count);
/// Empty if the record is too short.
std::string_view field_at(std::string_view record, char delimiter, std::size_t index);

/// A field without its padding and outer quotes. Quotes within it are still doubled.
inline std::string_view bare(std::string_view field) {
  field = trim(field);
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? field.substr(1, field.size() - 2) : field;
}

/// Whether a spreadsheet would run `text`, once any apostrophes before it are taken off.
bool is_like_formula(std::string_view text);

/// The text that a field stands for, without the apostrophe that guards a formula. The result may
/// be a view into `scratch`.
std::string_view field_text(std::string_view field, std::string& scratch);
std::string field_text(std::string_view field);

/// Appends `text` as one field, in quotes if it needs them.
void append_field(std::string& line, std::string_view text, char delimiter);

}  // namespace gapless

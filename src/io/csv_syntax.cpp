#include "io/csv_syntax.hpp"

#include <algorithm>

#include "table/numbers.hpp"

namespace gapless {

bool can_delimit(char letter) {
  return std::string_view(",;\t |:^~!/\\&*@$=").find(letter) != std::string_view::npos;
}

std::optional<char> named_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  const bool is_alone = line.find_first_not_of("\",;\t \r", 5) == std::string_view::npos;
  return is_alone && can_delimit(line[4]) ? std::optional(line[4]) : std::nullopt;
}

std::string delimiter_name(char delimiter) {
  if (stands_for_spaces(delimiter)) return "space";
  if (delimiter == '\t') return "tab";
  return delimiter == ',' ? "comma" : (delimiter == ';' ? "semicolon" : std::string(1, delimiter));
}

const char* past_closing_quote(const char* opening, const char* end) {
  for (const char* at = opening + 1;; at += 2) {
    at = find_letter(at, end, '"');
    if (at == end) return nullptr;
    if (at + 1 == end || at[1] != '"') return at + 1;
  }
}

RecordCursor::RecordCursor(std::string_view text, const char* limit, const Dialect& dialect)
    : at_(text.data()),
      stop_(at_ + text.size()),
      limit_(limit),
      next_quote_(find_letter(at_, stop_, '"')),
      delimiter_(dialect.delimiter),
      newline_(dialect.line_end.back()) {}

const char* RecordCursor::end_of_quoted_record() {
  const char* at = at_;
  const auto at_field_end = [&] { return at == limit_ || *at == delimiter_ || *at == newline_; };
  const bool heeds_quotes = !is_comment({at, limit_});
  for (;; ++at) {
    while (at != limit_ && *at == ' ') ++at;
    if (at != limit_ && *at == '"' && heeds_quotes) {
      const char* opening = at;
      const char* closed = past_closing_quote(opening, limit_);
      at = closed ? closed : limit_;
      while (!at_field_end() && is_space(*at)) ++at;
      if (!stray_quote_ && (!closed || !at_field_end())) stray_quote_ = opening;
    }
    while (!at_field_end()) ++at;
    if (at == limit_ || *at == newline_) break;
  }
  next_quote_ = find_letter(std::min(at, stop_), stop_, '"');
  return at;
}

std::vector<std::string_view> split_record(std::string_view record, char delimiter) {
  std::vector<std::string_view> fields;
  const char* end = record.data() + record.size();
  for (const char* at = record.data();;) {
    const char* stop = field_end(at, end, delimiter);
    fields.emplace_back(at, stop);
    if (stop == end) return fields;
    at = stop + 1;
  }
}

std::size_t count_fields(std::string_view record, char delimiter) {
  if (record.find('"') == std::string_view::npos) return 1 + std::ranges::count(record, delimiter);
  std::size_t fields = 1;
  const char* end = record.data() + record.size();
  for (const char* at = record.data(); (at = field_end(at, end, delimiter)) != end; ++at) ++fields;
  return fields;
}

std::string_view without_last_fields(std::string_view record, char delimiter, std::size_t count) {
  std::string_view rest = record;
  for (; count > 0; --count) {
    const std::size_t last = rest.rfind(delimiter);
    if (last == std::string_view::npos || !bare(rest.substr(last + 1)).empty()) return record;
    rest = rest.substr(0, last);
  }
  return rest;
}

bool is_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
  return text.size() > 1 && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
         !parse_number(text);
}

std::string_view field_at(std::string_view record, char delimiter, std::size_t index) {
  const char* at = record.data();
  const char* end = at + record.size();
  for (; index > 0 && at != end; --index) {
    at = field_end(at, end, delimiter);
    at += at != end;
  }
  return {at, field_end(at, end, delimiter)};
}

std::string_view field_text(std::string_view field, std::string& scratch) {
  field = trim(field);
  std::string_view text = bare(field);
  const bool is_quoted = text.size() < field.size();
  if (text.starts_with('\'') && is_like_formula(text)) text.remove_prefix(1);
  if (!is_quoted || text.find('"') == std::string_view::npos) return text;
  scratch.clear();
  for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) scratch += text[at];
  return scratch;
}

std::string field_text(std::string_view field) {
  std::string scratch;
  return std::string(field_text(field, scratch));
}

void append_field(std::string& line, std::string_view text, char delimiter) {
  const char separator = stands_for_spaces(delimiter) ? ' ' : delimiter;
  const auto needs_quotes = [&](char each) {
    return each == separator || each == '"' || each == '\n' || each == '\r';
  };
  const bool plain = trim(text).size() == text.size() && !is_comment(text.substr(0, 2)) &&
                     std::ranges::none_of(text, needs_quotes);
  if (plain) {
    line += text;
    return;
  }
  line += '"';
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

}  // namespace gapless

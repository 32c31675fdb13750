// What `CsvFile` does with single lines.
#include <fmt/core.h>

#include <algorithm>

#include "io/column_names.hpp"
#include "io/csv_fields.hpp"
#include "io/csv_file.hpp"
#include "io/head_lines.hpp"
#include "table/timestamp.hpp"

namespace gapless {

CsvFile::LineKind CsvFile::kind_of_odd(std::string_view record) const {
  if (is_empty_row(record)) {
    if (width() == 1) return LineKind::data;
    return record.find(dialect_.delimiter) == record.npos ? LineKind::blank : LineKind::empty_row;
  }
  // Files that were joined bring their byte-order marks along.
  if (record.starts_with(byte_order_mark)) record.remove_prefix(byte_order_mark.size());
  if (std::ranges::find(head_.asides, record) != head_.asides.end()) return LineKind::repeat;
  if (head_.is_header &&
      (repeats_header(record) || (record.starts_with("sep=") && named_delimiter(record)))) {
    return LineKind::repeat;
  }
  if (!record.starts_with('#')) return LineKind::data;
  // "#7" may be a label, and "#N/A" is a hole.
  const bool is_cell = count_fields(without_surplus(record), dialect_.delimiter) == width() ||
                       (record.size() > 1 && is_digit(record[1])) || record.starts_with("#N/A");
  return is_comment(record) || !is_cell ? LineKind::comment : LineKind::data;
}

bool CsvFile::repeats_header(std::string_view record) const {
  const auto is_same = [](std::string_view field, std::string_view name) {
    const auto lower = [](char letter) { return lower_case(letter); };
    return std::ranges::equal(bare(field), name, {}, lower, lower);
  };
  // Most lines show at once that their first field has another length.
  const std::size_t end = (record.starts_with('"') ? 2 : 0) + names_[0].size();
  if (end < record.size() && record[end] != dialect_.delimiter) return false;
  return is_same(record.substr(0, end), names_[0]) &&
         count_fields(record, dialect_.delimiter) == width() &&
         std::ranges::equal(split_record(record, dialect_.delimiter), names_, is_same);
}

/// A line that was cut short, or a row with a mistyped time, is none.
bool CsvFile::is_like_footer(std::string_view line) const {
  const std::size_t fields = count_fields(line, dialect_.delimiter);
  const std::string_view first = bare(field_at(line, dialect_.delimiter, 0));
  if (fields == 1 && first.starts_with('(') && first.ends_with(')')) return true;
  if (kind_of_field(first) != FieldKind::word || parse_timestamp(first)) return false;
  if (!head_.starts_with_times) return fields == 1 && first.find(' ') != std::string_view::npos;
  const auto is_number = [](auto field) { return kind_of_field(bare(field)) == FieldKind::number; };
  return fields < width() || names_summary(first) ||
         (fields <= width() + head_.surplus &&
          std::ranges::none_of(split_record(line, dialect_.delimiter), is_number));
}

std::string_view CsvFile::cut_footer(std::string_view lines) {
  constexpr int most_lines = 12;
  footer_.clear();
  const char* end = lines.data() + lines.size();
  std::string_view rest = lines;
  for (int count = 0; skips_footer_ && count < most_lines && !rest.empty(); ++count) {
    const std::size_t start = rest.substr(0, rest.size() - 1).rfind(dialect_.line_end.back()) + 1;
    std::string_view line = rest.substr(start);
    line = line.substr(0, line.find_last_not_of("\r\n") + 1);
    rest = rest.substr(0, start);
    // It would be the end of a field that has several lines.
    if (std::ranges::count(line, '"') % 2 != 0) break;
    if (kind_of(line) != LineKind::data) continue;
    if (!is_like_footer(line)) break;
    footer_.push_back(line);
    end = line.data();
  }
  return {lines.data(), end};
}

std::string_view CsvFile::cut_surplus(std::string_view record) const {
  const std::size_t fields = count_fields(record, dialect_.delimiter);
  if (fields <= width() || fields > width() + head_.surplus) return record;
  return without_last_fields(record, dialect_.delimiter, fields - width());
}

void CsvFile::split(std::string_view record, std::vector<std::string_view>& fields) const {
  fields.resize(width());
  const char* begin = record.data();
  const char* end = begin + record.size();
  LetterScan delimiters(record, text_, dialect_.delimiter);
  for (std::string_view& field : fields) {
    const char* stop = past_quotes(delimiters, {begin, delimiters.next()}, end, dialect_.delimiter);
    if ((stop == end) != (&field == &fields.back())) reject_ragged(record);
    field = {begin, stop};
    begin = stop + 1;
  }
}

void CsvFile::reject_ragged(std::string_view record) const {
  const std::size_t fields = count_fields(record, dialect_.delimiter);
  const bool is_spaced = dialect_.delimiter == run_of_spaces;
  const std::string delimiter = delimiter_name(dialect_.delimiter);
  const bool has_surplus =
      fields > width() &&
      without_last_fields(record, dialect_.delimiter, fields - width()).size() < record.size();
  const std::string remedy =
      has_surplus ? fmt::format(
                        "it ends in a {0} too many; remove that, or put a field that holds a {0} "
                        "in quotes",
                        delimiter)
                  : fmt::format(
                        "every line needs the same number, with {} for a hole and # before a "
                        "comment. --skip passes over titles, and --delimiter sets another than {}",
                        is_spaced ? "NA" : "an empty field", delimiter);
  input_.reject(record.data(), fmt::format("has {} field{} where line {} has {}; {}", fields,
                                           fields == 1 ? "" : "s",
                                           input_.line_of(head_.first.data()), width(), remedy));
}

void CsvFile::reject_stray_quote(const char* quote) const {
  if (quote == nullptr) return;
  input_.reject(quote,
                "a field opens with a quote and does not end with one; close it, and double any "
                "quote inside");
}

bool CsvFile::is_empty_row(std::string_view record) const {
  return std::ranges::all_of(
      record, [&](char letter) { return letter == dialect_.delimiter || is_space(letter); });
}

void CsvFile::append_time(std::string& line, std::string_view time, std::size_t column) const {
  const bool is_bare = stands_for_spaces(dialect_.delimiter) && !sample(column).empty() &&
                       sample(column).front().data()[-1] != '"';
  is_bare ? void(line += time) : append_field(line, time, dialect_.delimiter);
}

std::string CsvFile::header_with(const std::vector<std::string>& added) const {
  std::string header = std::string(preamble()).append(head_.first);
  for (std::string name : added) {
    const auto is_same = [&](const std::string& other) {
      return lower_case(other) == lower_case(name);
    };
    while (std::ranges::any_of(names_, is_same)) name.insert(0, "fill_");
    append_id(header += dialect_.delimiter, name, dialect_.delimiter);
  }
  return header.append(dialect_.line_end);
}

}  // namespace gapless

// What `CsvFile` does with single lines.
#include <fmt/core.h>

#include <algorithm>

#include "io/csv_fields.hpp"
#include "io/csv_file.hpp"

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
  input_.reject(
      record.data(),
      fmt::format("has {} field{} where line {} has {}; every line needs the same "
                  "number, with {} for a hole and # before a comment. --skip passes over "
                  "titles, and --delimiter sets another than {}",
                  fields, fields == 1 ? "" : "s", input_.line_of(head_.first.data()), width(),
                  is_spaced ? "NA" : "an empty field", delimiter_name(dialect_.delimiter)));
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

#include "io/csv_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "io/decimal_mark.hpp"
#include "io/delimiter_guess.hpp"
#include "io/limits.hpp"
#include "io/text_encoding.hpp"

namespace gapless {
namespace {

constexpr std::size_t sample_records = 2000;

void check_options(const CsvOptions& options) {
  require_option(options.decimal_mark.value_or('.') == '.' || options.decimal_mark == ',',
                 "--decimal must be point or comma");
  require_option(options.skipped_lines.value_or(0) >= 0, "--skip must not be negative");
  require_option(
      can_delimit(options.delimiter.value_or(',')),
      "--delimiter must be a tab, a space, or a sign that no number has, such as ; or |");
}

void reject_binary(const Input& input) {
  const std::string_view start = input.bytes().substr(0, 4096);
  if (start.starts_with("PK\3\4") || start.starts_with("\xd0\xcf\x11\xe0")) {
    input.reject("is a workbook or a zip archive; save the table as CSV, or unpack it");
  }
  if (start.find('\0') != std::string_view::npos) {
    input.reject("is not text, NumPy or Matrix Market; export the table as CSV");
  }
}

/// The delimiter that a line such as "sep=;" names for spreadsheets.
std::optional<char> named_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  const bool is_alone = line.find_first_not_of("\",;\t \r", 5) == std::string_view::npos;
  return is_alone && can_delimit(line[4]) ? std::optional(line[4]) : std::nullopt;
}

/// What may be the table: the text past a byte-order mark, the lines to skip and a "sep=" line,
/// which sets the delimiter of `options`.
std::string_view table_text(const Input& input, std::string_view line_end, CsvOptions& options) {
  std::string_view text = input.bytes();
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.ends_with('\x1a')) text.remove_suffix(1);  // MS-DOS's end of file.
  for (int number = 0; !text.empty(); ++number) {
    const std::string_view line = text.substr(
        0, std::min(longest_line + 1, text.substr(0, longest_line + 1).find(line_end.back())));
    check_line_length(input, line);
    const std::optional<char> named = named_delimiter(line);
    if (!options.delimiter) options.delimiter = named;
    // A line of tabs alone may be a row of holes.
    const bool is_blank = line.find_first_not_of(" \r") == line.npos || trim(text).empty();
    if (number >= options.skipped_lines.value_or(0) && !named && !is_blank) return text;
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  input.reject(options.skipped_lines > 0 ? "has no line left after --skip" : "is empty");
}

}  // namespace

CsvFile::CsvFile(const Context& context, const Input& input, const CsvOptions& options)
    : input_(input), has_header_(options.has_header) {
  check_options(options);
  std::string encoding = stated_encoding(input.bytes(), options.encoding);
  const bool is_valid = lay_out(context, decoded(context, input, encoding), options);
  if (!is_valid && encoding.empty()) {
    encoding = western_encoding(input);
    lay_out(context, decoded(context, input, encoding), options);
    doubts_encoding_ = seems_other_script(input.bytes());
  }
  dialect_.encoding = encoding.empty() ? usual_encoding : encoding;
  dialect_.has_byte_order_mark = input_.bytes().starts_with(byte_order_mark);
  dialect_.decimal_mark =
      options.decimal_mark ? options.decimal_mark : find_decimal_mark(context, *this);
}

bool CsvFile::lay_out(const Context& context, Input input, CsvOptions options) {
  reject_binary(input);
  dialect_.line_end = find_line_end(input.bytes());
  if (dialect_.line_end.empty()) {
    input = with_line_feeds(context, input);
    dialect_.line_end = "\n";
  }
  text_ = table_text(input, dialect_.line_end, options);
  const auto [delimiter, joins_times] = guess_separation(input, text_, dialect_.line_end, options);
  dialect_.delimiter = delimiter;
  if (stands_for_spaces(delimiter)) {
    const std::size_t start = text_.data() - input.bytes().data();
    input = mark_spaces(context, input, {delimiter, joins_times});
    text_ = input.bytes().substr(start, text_.size());
  }
  input_ = std::move(input);
  head_ = find_head(input_, text_, dialect_, options);
  read_names();

  const std::string_view above(input_.bytes().data(), head_.after_first);
  const std::string_view body(head_.after_first, text_.end());
  // In one column a blank line is a hole, but nobody means those at the end so.
  const std::string_view lines =
      width() > 1 ? body : body.substr(0, body.find_last_not_of(" \t\r\n") + 1);
  const bool is_valid = survey(context, lines);
  take_sample(lines);
  return is_valid && is_utf8(above);
}

void CsvFile::read_names() {
  RecordCursor first(head_.first.substr(0, 1), text_.end(), dialect_);
  first.next();
  reject_stray_quote(first.stray_quote());
  std::string_view header = head_.first;
  if (header.starts_with("# ") && !header.starts_with("# of ")) header.remove_prefix(2);
  names_.clear();
  for (const std::string_view field : split_record(header, dialect_.delimiter)) {
    names_.push_back(field_text(field));
  }
  may_be_aside_ = {};
  const std::string starts = {dialect_.delimiter, ' ', '\t', '\r', '#', byte_order_mark[0]};
  for (const unsigned char letter : starts) may_be_aside_[letter] = true;
  for (const std::string_view line : head_.asides) {
    may_be_aside_[static_cast<unsigned char>(line.front())] = true;
  }
  if (preamble().find("sep=") != std::string_view::npos) may_be_aside_['s'] = true;
}

void CsvFile::take_sample(std::string_view lines) {
  constexpr std::size_t sample_bytes = std::size_t{1} << 20;
  sample_.assign(width(), {});
  std::vector<std::string_view> fields;
  RecordCursor cursor(lines.substr(0, sample_bytes), lines.end(), dialect_);
  while (!cursor.done() && sample_.front().size() < sample_records) {
    const std::string_view record = cursor.next();
    if (kind_of(record) != LineKind::data || is_empty_row(record)) continue;
    split(without_surplus(record), fields);
    for (std::size_t column = 0; column < width(); ++column)
      sample_[column].push_back(bare(fields[column]));
  }
}

CsvFile::LineKind CsvFile::kind_of_odd(std::string_view record) const {
  if (is_empty_row(record)) {
    if (width() == 1) return LineKind::data;
    return record.find(dialect_.delimiter) == record.npos ? LineKind::blank : LineKind::empty_row;
  }
  // Files that were joined bring their byte-order marks along.
  if (record.starts_with(byte_order_mark)) record.remove_prefix(byte_order_mark.size());
  if (std::ranges::find(head_.asides, record) != head_.asides.end()) return LineKind::repeat;
  if (head_.is_header && record.starts_with("sep=") && named_delimiter(record)) {
    return LineKind::repeat;
  }
  if (!record.starts_with('#')) return LineKind::data;
  // "#7" may be a label, and "#N/A" is a hole.
  const bool is_cell = count_fields(without_surplus(record), dialect_.delimiter) == width() ||
                       (record.size() > 1 && is_digit(record[1])) || record.starts_with("#N/A");
  return is_comment(record) || !is_cell ? LineKind::comment : LineKind::data;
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

std::string CsvFile::header_with(std::initializer_list<std::string> added) const {
  std::string header = std::string(preamble()).append(head_.first);
  for (std::string name : added) {
    const auto is_same = [&](const std::string& other) { return lower_case(other) == name; };
    while (std::ranges::any_of(names_, is_same)) name.insert(0, "fill_");
    header.append(1, dialect_.delimiter).append(name);
  }
  return header.append(dialect_.line_end);
}

}  // namespace gapless

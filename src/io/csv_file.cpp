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
  if (start.starts_with("PAR1") && input.bytes().ends_with("PAR1")) {
    input.reject(
        "is Parquet, which the `gapless` of the Python package reads from files that end in "
        ".parquet; run `pip install .` in the source folder");
  }
  if (start.find('\0') != std::string_view::npos) {
    input.reject("is not text, NumPy or Matrix Market; export the table as CSV");
  }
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

[[noreturn]] void doubt_title(const Input& input, const CsvHead& head) {
  const auto lines = static_cast<int>(input.line_of(head.below_title) - 1);
  throw Doubt(input.locate(head.first.data()),
              fmt::format("may be a title, or a header that names one column; remove it, or give "
                          "--skip {} or --header yes",
                          lines),
              {{"--skip", std::to_string(lines)},
               [lines](ReadOptions& read) { read.csv.skipped_lines = lines; }});
}

}  // namespace

CsvFile::CsvFile(const Context& context, const Input& input, const CsvOptions& options,
                 Footer footer)
    : input_(input), has_header_(options.has_header), skips_footer_(footer == Footer::skipped) {
  check_options(options);
  std::string encoding = stated_encoding(input.bytes(), options.encoding);
  const bool is_valid = lay_out(context, decoded(context, input, encoding), options);
  if (!is_valid && encoding.empty()) {
    encoding = likeliest_encoding(input);
    lay_out(context, decoded(context, input, encoding), options);
    doubts_encoding_ = encoding == usual_encoding || seems_other_script(input.bytes());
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
  if (head_.below_title && !options.has_header && !options.skipped_lines) {
    doubt_title(input_, head_);
  }
  read_names();

  const std::string_view above(input_.bytes().data(), head_.after_first);
  const std::string_view body(head_.after_first, text_.end());
  // In one column a blank line is a hole, but nobody means those at the end so.
  const std::string_view lines =
      width() > 1 ? cut_footer(body) : body.substr(0, body.find_last_not_of(" \t\r\n") + 1);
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
  names_.assign(head_.lacks_corner ? 1 : 0, "");
  for (const std::string_view field : split_record(header, dialect_.delimiter)) {
    names_.push_back(field_text(field));
  }
  may_be_aside_ = {};
  const std::string starts = {dialect_.delimiter, ' ', '\t', '\r', '#', byte_order_mark[0]};
  for (const unsigned char letter : starts) may_be_aside_[letter] = true;
  for (const std::string_view line : head_.asides) {
    may_be_aside_[static_cast<unsigned char>(line.front())] = true;
  }
  for (int letter = 0; head_.is_header && letter < 128; ++letter) {
    may_be_aside_[letter] |=
        !names_[0].empty() && lower_case(static_cast<char>(letter)) == lower_case(names_[0][0]);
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

}  // namespace gapless

#include "io/delimiter_guess.hpp"

#include <algorithm>
#include <limits>

#include "io/csv_head.hpp"
#include "io/limits.hpp"
#include "io/notes.hpp"
#include "io/value_parser.hpp"

namespace gapless {
namespace {

constexpr int no_table = std::numeric_limits<int>::max();

struct Candidate {
  FieldSeparation separation;
  int misfit = no_table;
  bool is_clear = false;  ///< A sure header over even lines.
};

/// Whole lines from the start: a few, or many short ones.
std::string_view opening_lines(std::string_view text) {
  constexpr std::size_t enough_bytes = 1 << 16;
  text = text.substr(0, longest_line);
  std::size_t end = enough_bytes;
  for (int line = 0; line < 8 && end < text.size(); ++line) end = find_line_break(text, end + 1);
  return text.substr(0, end);
}

Candidate best_spacing(const Input& input, std::string_view text, std::string_view line_end,
                       const CsvOptions& options) {
  Candidate best{{run_of_spaces}};
  const std::string_view lines = opening_lines(text);
  if (lines.find(' ') == std::string_view::npos) return options.delimiter ? best : Candidate();
  for (const char stand_in : {run_of_spaces, single_space}) {
    for (const bool joins_times : {true, false}) {
      const std::string marked = mark_spaces(lines, {stand_in, joins_times});
      if (marked.find_first_not_of("\x1e\x1f \t\r\n") == std::string::npos) continue;
      const CsvHead head = find_head(input, marked, {stand_in, line_end}, options);
      // Prose has spaces too.
      const bool is_table =
          head.width > 1 && (head.has_numbers || head.is_header || options.delimiter);
      if (is_table && head.misfit < best.misfit) best = {{stand_in, joins_times}, head.misfit};
    }
  }
  return best;
}

/// A spreadsheet writes no delimiter for one column, so a decimal comma stands there unquoted.
bool is_one_column_with_commas(const Input& input, std::string_view text, std::string_view line_end,
                               const CsvOptions& options) {
  if (options.decimal_mark == '.') return false;
  const Dialect whole_lines{';', line_end};
  const CsvHead head = find_head(input, text, whole_lines, options);
  const bool has_name = head.is_header && head.first.find(',') == std::string_view::npos;
  if (head.width > 1 || (!has_name && !options.decimal_mark)) return false;
  const ValueParser parser({}, ',');
  const std::string_view body(has_name ? head.after_first : head.first.data(), text.end());
  std::string_view with_comma;
  for (RecordCursor cursor(opening_lines(body), whole_lines); !cursor.done();) {
    const std::string_view line = cursor.next();
    if (is_comment(line)) continue;
    if (!parser.parse(bare(line))) return false;
    if (with_comma.empty() && count_fields(line, ',') > 1) with_comma = line;
  }
  if (with_comma.empty() || options.decimal_mark) return !with_comma.empty();
  throw Doubt(input.locate(with_comma.data()),
              excerpt(with_comma) +
                  " may be one number or two fields; give --decimal comma for one column, or "
                  "--skip for the lines above a table without a header",
              {{"--decimal", "comma"}, [](ReadOptions& read) { read.csv.decimal_mark = ','; }});
}

/// Such as "1 234", which is one number.
bool is_one_column_with_spaces(std::string_view text, std::string_view line_end) {
  RecordCursor cursor(opening_lines(text), {';', line_end});
  const ValueParser parser({});
  if (!std::ranges::any_of(cursor.next(), [](char letter) { return letter > '9'; })) return false;
  bool has_bare_number = false;
  while (!cursor.done()) {
    const std::string_view line = trim(cursor.next());
    if (!parser.parse(bare(line))) return false;
    has_bare_number = has_bare_number || (!line.empty() && line.find(' ') == line.npos);
  }
  return has_bare_number;
}

}  // namespace

FieldSeparation guess_separation(const Input& input, std::string_view text,
                                 std::string_view line_end, const CsvOptions& options) {
  if (options.delimiter == ' ') return best_spacing(input, text, line_end, options).separation;
  if (options.delimiter) return {*options.delimiter};
  // The comma comes late, because it also turns up within the fields of other files.
  Candidate best;
  const std::string_view lines = opening_lines(text);
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    if (best.misfit == 0 || lines.find(delimiter) == std::string_view::npos) continue;
    const CsvHead head = find_head(input, text, {delimiter, line_end}, options);
    if (head.width > 1 && head.misfit < best.misfit) {
      best = {{delimiter}, head.misfit, head.is_header && !head.is_ragged};
    }
  }
  const bool may_be_marks =
      best.separation.delimiter == ',' && (best.misfit > 0 || options.decimal_mark == ',');
  if (may_be_marks && is_one_column_with_commas(input, text, line_end, options)) return {';'};
  if (best.is_clear || (best.misfit == 0 && !may_be_marks)) return best.separation;

  const Candidate spaced = best_spacing(input, text, line_end, options);
  const bool is_better = spaced.misfit < best.misfit;
  // Where all else fails, a ragged table of spaces still gets the most helpful complaint.
  const bool is_one_column = best.misfit == no_table && is_one_column_with_spaces(text, line_end);
  return is_better && !is_one_column ? spaced.separation : best.separation;
}

}  // namespace gapless

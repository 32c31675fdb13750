#include "io/head_lines.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "io/column_names.hpp"
#include "io/limits.hpp"
#include "io/value_parser.hpp"

namespace gapless {
namespace {

std::vector<HeadLine> first_lines(const Input& input, std::string_view text,
                                  const Dialect& dialect) {
  constexpr std::size_t most_lines = 4096;  // Comments included.
  constexpr int enough_lines = 100;
  constexpr int fewest_lines = 6;
  constexpr std::ptrdiff_t enough_bytes = 1 << 16;
  constexpr std::size_t names_compared = 32;
  std::vector<HeadLine> lines;
  int counted = 0;
  bool follows_blank = false;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const std::ptrdiff_t passed = at - text.data();
    if (counted == enough_lines || lines.size() == most_lines) break;
    if (passed > (counted < fewest_lines ? 256 : 1) * enough_bytes && !lines.empty()) break;
    RecordCursor cursor({at, 1}, end, dialect);
    HeadLine line{.text = cursor.next(), .next = at = cursor.position()};
    line.has_stray_quote = cursor.stray_quote() != nullptr;
    if (line.has_stray_quote) line.text = line.text.substr(0, most_fields_in_line - 1);
    check_line_length(input, line.text);
    if (count_fields(line.text, dialect.delimiter) > most_fields_in_line)
      reject_many_fields(input, line.text);
    for (const std::string_view field : split_record(line.text, dialect.delimiter)) {
      const FieldKind kind = line.kinds.emplace_back(kind_of_field(bare(field)));
      if (kind != FieldKind::empty) line.used = line.kinds.size();
      if (kind != FieldKind::word || line.kinds.size() > names_compared) continue;
      const std::string_view name = bare(field).substr(0, 64);
      line.known_names += names_time(name) || names_value(name) || names_label(name) ? 1 : 0;
    }
    line.follows_blank = std::exchange(follows_blank, line.used == 0);
    if (line.used == 0) continue;
    line.has_hash = line.text.starts_with('#') && line.kinds.front() != FieldKind::hole;
    counted += is_comment(line.text) ? 0 : 1;
    lines.push_back(std::move(line));
  }
  return lines;
}

/// Those that show what the data is like: the last few with the commonest number of fields.
std::vector<const HeadLine*> lines_of_data(const std::vector<HeadLine>& lines) {
  constexpr std::size_t most = 20;
  const bool all_have_hash = std::ranges::all_of(lines, &HeadLine::has_hash);
  std::map<std::size_t, std::vector<const HeadLine*>> by_width;
  for (const HeadLine& line : lines) {
    if (all_have_hash || !line.has_hash) by_width[line.kinds.size()].push_back(&line);
  }
  if (by_width.size() > 1) by_width.erase(1);
  std::vector<const HeadLine*> commonest;
  for (const auto& [width, group] : by_width) {
    if (group.size() >= commonest.size()) commonest = group;
  }
  if (commonest.size() > most) commonest.erase(commonest.begin(), commonest.end() - most);
  return commonest;
}

/// R's write.table quotes its names, and has none over the row labels.
void restore_corner(std::vector<HeadLine>& lines, char delimiter) {
  if (lines.size() < 2 || (!stands_for_spaces(delimiter) && delimiter != '\t')) return;
  HeadLine& header = lines[0];
  const HeadLine& row = lines[1];
  header.lacks_corner =
      header.text.starts_with('"') && row.text.starts_with('"') &&
      header.kinds.size() + 1 == row.kinds.size() && row.used == row.kinds.size() &&
      std::ranges::count(header.kinds, FieldKind::word) == std::ssize(header.kinds) &&
      std::ranges::count(row.kinds, FieldKind::word) < std::ssize(header.kinds);
  if (!header.lacks_corner) return;
  header.kinds.insert(header.kinds.begin(), FieldKind::empty);
  ++header.used;
}

}  // namespace

FieldKind kind_of_field(std::string_view text) {
  if (text.empty()) return FieldKind::empty;
  if (text.starts_with(typographic_minus)) return FieldKind::number;
  const std::size_t digit = text.find_first_not_of("+-.,( ");
  if (digit != std::string_view::npos && is_digit(text[digit])) return FieldKind::number;
  static const ValueParser parser({});
  return parser.parse(text) ? FieldKind::hole : FieldKind::word;
}

HeadLines read_head_lines(const Input& input, std::string_view text, const Dialect& dialect) {
  HeadLines head{.lines = first_lines(input, text, dialect)};
  restore_corner(head.lines, dialect.delimiter);
  const std::vector<const HeadLine*> data = lines_of_data(head.lines);
  if (data.empty()) return head;
  head.width = data.back()->kinds.size();
  std::size_t used = 0;
  std::vector<bool> has_data(head.width);
  for (std::size_t column = 0; column < head.width; ++column) {
    const auto count = [&](FieldKind kind) {
      return std::ranges::count(data, kind, [&](auto* line) { return line->kinds[column]; });
    };
    const std::int64_t numbers = count(FieldKind::number);
    head.is_numeric.push_back(data.back()->kinds[column] == FieldKind::number ||
                              (numbers > 0 && numbers >= count(FieldKind::word)));
    has_data[column] = count(FieldKind::empty) < std::ssize(data);
    if (has_data[column]) used = column + 1;
  }
  for (HeadLine& line : head.lines) {
    line.fits = line.kinds.size() >= used && line.used <= head.width && !line.has_stray_quote;
    int lead = 0;
    for (std::size_t column = 0; line.fits && column < used; ++column) {
      const FieldKind kind = line.kinds[column];
      // The corner above the row labels is often empty.
      if (column > 0 && has_data[column]) lead += kind == FieldKind::empty ? -1 : 1;
      line.words += head.is_numeric[column] && kind == FieldKind::word ? 1 : 0;
      line.numbers += head.is_numeric[column] && kind == FieldKind::number ? 1 : 0;
    }
    line.is_full = line.fits && (lead > 0 || used == 1);
  }
  return head;
}

}  // namespace gapless

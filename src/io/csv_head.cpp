// Lines are skipped only above one that is surely the header. In any doubt the table starts on the
// first line, and a line that does not fit it is an error.
#include "io/csv_head.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "io/column_names.hpp"
#include "io/head_lines.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

using HeadSpan = std::span<const HeadLine>;

/// The line above the data that is most like a header.
const HeadLine* likeliest_header(const HeadLines& head) {
  const HeadLine* best = nullptr;
  bool has_full_line = false;
  for (const HeadLine& line : head.lines) {
    if (line.has_hash) continue;
    const bool starts_as_data = line.is_full || line.kinds.front() == FieldKind::number;
    if (line.numbers > 0 && line.words == 0 && starts_as_data) break;
    if (line.is_like_header()) {
      const int to_beat = best ? best->known_names - (line.follows_blank ? 1 : 0) : 0;
      const bool is_better = line.numbers == 0 && line.known_names > std::max(0, to_beat);
      if (!has_full_line || is_better || (head.width == 1 && line.follows_blank)) best = &line;
      if (best != nullptr && best->known_names > 1) break;
    }
    has_full_line = has_full_line || line.is_full;
  }
  return best;
}

/// As in "#time,a,b", or in the "# a b c" of numpy.savetxt, but not in "# Source: x, y".
const HeadLine* header_with_hash(HeadSpan hashes, const HeadLine* next) {
  for (const HeadLine& line : hashes) {
    if (!is_comment(line.text) && line.is_full) return &line;
  }
  if (hashes.empty() || !hashes.back().is_full) return nullptr;
  const auto has = [](const HeadLine* line, std::string_view part) {
    return line != nullptr && line->text.find(part) != std::string_view::npos;
  };
  const HeadLine* last = &hashes.back();
  const bool is_prose =
      has(last, ": ") || has(last, ":\x1f") || (has(last, ", ") && !has(next, ", "));
  return is_prose || last->numbers > last->words ? nullptr : last;
}

/// For a header that does not show itself, such as one of years.
const HeadLine* past_plain_titles(HeadSpan lines) {
  const auto is_title = [](const HeadLine& line) {
    return line.has_hash || (line.used == 1 && !line.is_full && line.kinds[0] == FieldKind::word);
  };
  const auto header = std::ranges::find_if_not(lines, is_title);
  if (header == lines.end() || !header->is_full || header->kinds[0] == FieldKind::number) {
    return &lines.front();
  }
  // A padded title could as well be a header that names one column.
  const bool is_set_apart = !lines.front().fits || header->follows_blank;
  return is_set_apart ? &*header : &lines.front();
}

const HeadLine& first_of_table(const HeadLines& head, const CsvOptions& options) {
  const HeadSpan lines = head.lines;
  if (options.skipped_lines) return lines.front();
  const std::size_t hashes = std::ranges::find(lines, false, &HeadLine::has_hash) - lines.begin();
  const HeadLine* plain = hashes < lines.size() ? &lines[hashes] : nullptr;
  if (options.has_header == false) {
    const auto first = std::ranges::find_if(lines, [](const HeadLine& line) {
      return !is_comment(line.text) && (!line.has_hash || line.fits);
    });
    return first == lines.end() ? lines.front() : *first;
  }
  if (const HeadLine* header = likeliest_header(head)) return *header;
  if (const HeadLine* header = header_with_hash(lines.first(hashes), plain)) return *header;
  return plain ? *past_plain_titles(lines.subspan(hashes)) : lines.back();
}

/// Grafana has written its header twice, the second time with commas.
bool repeats_names(std::string_view header, char delimiter, std::string_view line) {
  const auto names = split_record(header, delimiter);
  const auto name_of = [](std::string_view field) { return lower_case(bare(field)); };
  return std::ranges::any_of(std::array{delimiter, ',', ';', '\t'}, [&](char other) {
    return count_fields(line, other) == names.size() &&
           std::ranges::equal(names, split_record(line, other), {}, name_of, name_of);
  });
}

/// Database shells draw one under their header.
bool is_rule(std::string_view line, char delimiter) {
  return line.find("---") != std::string_view::npos &&
         line.find_first_not_of(std::string("-+ ") + delimiter) == std::string_view::npos;
}

bool starts_with_time(const HeadLine& first, const HeadLine& line, char delimiter) {
  return line.kinds[0] == FieldKind::number &&
         (names_time(bare(field_at(first.text, delimiter, 0))) ||
          parse_timestamp(bare(field_at(line.text, delimiter, 0))));
}

/// It has no number, and no label of the kind that the data has.
bool holds_units(const HeadLines& head, const HeadLine& line, char delimiter) {
  if (!line.fits || line.numbers > 0 || head.width == 1) return false;
  const auto first_field = [&](const HeadLine& of) {
    return bare(field_at(of.text, delimiter, 0));
  };
  const std::string_view corner = first_field(line);
  const bool is_corner_word = head.is_numeric[0] && line.kinds[0] == FieldKind::word;
  const bool lacks_label = corner.empty() || corner.starts_with('[') || corner.starts_with('(');
  const bool is_over_times = first_field(head.lines.back()).find_first_of(":/-", 3) != corner.npos;
  if (lacks_label && head.is_numeric[0] && is_over_times) return true;
  const bool has_words_beside = line.words > (is_corner_word ? 1 : 0);
  return has_words_beside && (is_corner_word || lacks_label) &&
         std::ranges::none_of(corner, is_digit);
}

/// Trailing separators must be on the header or on all lines: on one alone, they may as well show
/// that an unquoted comma has shifted its fields.
void settle_trailing_separators(const HeadLine& first, const std::vector<const HeadLine*>& data,
                                CsvHead& head) {
  if (data.empty()) return;
  std::size_t fewest = data.front()->kinds.size();
  std::size_t used = 0;
  for (const HeadLine* line : data) {
    if (line->kinds.size() == 1) continue;  // A footer, or else an error.
    fewest = std::min(fewest, line->kinds.size());
    used = std::max(used, line->used);
  }
  const std::size_t own = first.kinds.size();
  if (fewest > own && used <= own) head.surplus = fewest - own;
  if (fewest < own && fewest >= first.used &&
      std::ranges::count(first.kinds, FieldKind::word) > 0) {
    head.surplus = own - fewest;
  }
}

}  // namespace

CsvHead find_head(const Input& input, std::string_view text, const Dialect& dialect,
                  const CsvOptions& options) {
  const HeadLines lines = read_head_lines(input, text, dialect);
  if (lines.lines.empty()) input.reject("has nothing but delimiters");
  const HeadLine& first = first_of_table(lines, options);
  CsvHead head{.first = first.text,
               .after_first = first.next,
               .is_header = options.has_header.value_or(first.is_like_header()),
               .lacks_corner = first.lacks_corner,
               .width = lines.width,
               .has_numbers = std::ranges::count(lines.is_numeric, true) > 0};
  constexpr int ragged = 3;
  std::vector<const HeadLine*> data;
  for (const HeadLine& line : lines.lines) {
    if (&line != &first && line.has_hash && (is_comment(line.text) || !line.fits)) continue;
    if (&line <= &first) {
      head.misfit += &line < &first ? (line.has_hash ? 0 : 1) : (line.fits ? 0 : ragged);
      if (head.is_header) head.asides.push_back(line.text);
    } else if (head.is_header && std::ranges::count(head.asides, line.text) > 0) {
      continue;
    } else if (head.is_header && data.empty() &&
               (repeats_names(first.text, dialect.delimiter, line.text) ||
                is_rule(line.text, dialect.delimiter))) {
      head.asides.push_back(line.text);
    } else if (head.is_header && data.empty() && head.units.size() < 2 &&
               holds_units(lines, line, dialect.delimiter)) {
      head.asides.push_back(head.units.emplace_back(line.text));
    } else {
      const bool is_even = line.fits && (line.kinds.size() > 1 || lines.width == 1);
      head.misfit += is_even ? 0 : ragged;
      head.is_ragged = head.is_ragged || !is_even;
      data.push_back(&line);
    }
  }
  const bool is_lone_word =
      first.used == 1 && first.kinds[0] == FieldKind::word && first.known_names == 0;
  if (is_lone_word && first.fits && !first.is_full && !data.empty()) {
    head.below_title = data.front()->text.data();
  }
  head.starts_with_times = !data.empty() && starts_with_time(first, *data[0], dialect.delimiter);
  settle_trailing_separators(first, data, head);
  if (head.surplus > 0 && data.front()->kinds.size() <= first.kinds.size()) {
    head.first = without_last_fields(head.first, dialect.delimiter, head.surplus);
  }
  if (head.is_header || first.has_hash) return head;

  // Without a header, a first line of nothing but holes is a row.
  const char* start = &first == lines.lines.data() ? text.data() : (&first)[-1].next;
  for (RecordCursor cursor({start, first.text.data()}, dialect); !cursor.done();) {
    const std::string_view row = cursor.next();
    const bool is_row =
        lines.width > 1 && count_fields(row, dialect.delimiter) == first.kinds.size();
    if (!is_row || std::ranges::count(first.kinds, FieldKind::word) > 0) continue;
    head.first = row;
    head.after_first = cursor.position();
    break;
  }
  return head;
}

}  // namespace gapless

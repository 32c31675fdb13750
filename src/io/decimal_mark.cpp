#include "io/decimal_mark.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/column_names.hpp"
#include "io/head_lines.hpp"

namespace gapless {
namespace {

/// What the cells of one column show.
struct MarkVotes {
  void count(std::string_view text);
  void add(const MarkVotes& later);

  std::int64_t points = 0;  ///< Such as 1.5, 0.125 and 1,234,567
  std::int64_t commas = 0;
  std::int64_t numbers = 0;
  std::int64_t words = 0;
  std::string_view open_point;  ///< The first such as 1.234, which could have either mark.
  std::string_view open_comma;
  bool has_hundreds = false;  ///< Whole numbers, as those just below 1.000 would be.
};

/// The first column may hold labels such as 1.10, so it has a say only where no other has.
std::vector<MarkVotes> columns_with_a_say(std::span<const MarkVotes> columns) {
  const auto has_say = [](const MarkVotes& votes) {
    const bool has_marks =
        votes.points + votes.commas > 0 || !votes.open_point.empty() || !votes.open_comma.empty();
    return has_marks && votes.numbers > votes.words;
  };
  std::vector<MarkVotes> chosen;
  std::ranges::copy_if(columns.subspan(1), std::back_inserter(chosen), has_say);
  if (chosen.empty() && has_say(columns[0])) chosen.push_back(columns[0]);
  return chosen;
}

void MarkVotes::count(std::string_view text) {
  text = trim(text);
  if (std::ranges::all_of(text, is_digit)) {
    numbers += text.empty() ? 0 : 1;
    has_hundreds = has_hundreds || text.size() == 3;
    return;
  }
  const bool with_point = plain_number(text, '.').has_value();
  const bool with_comma = plain_number(text, ',').has_value();
  if (!with_point && !with_comma) {
    words += kind_of_field(text) == FieldKind::hole ? 0 : 1;
    return;
  }
  ++numbers;
  if (with_point != with_comma) {
    (with_point ? points : commas) += is_like_address(text) ? 0 : 1;
  } else if (const std::size_t mark = text.find_first_of(".,"); mark != text.npos) {
    std::string_view& open = text[mark] == '.' ? open_point : open_comma;
    if (open.empty()) open = text;
  }
}

void MarkVotes::add(const MarkVotes& later) {
  points += later.points;
  commas += later.commas;
  numbers += later.numbers;
  words += later.words;
  if (open_point.empty()) open_point = later.open_point;
  if (open_comma.empty()) open_comma = later.open_comma;
  has_hundreds = has_hundreds || later.has_hundreds;
}

std::optional<char> voted_mark(std::span<const MarkVotes> columns) {
  MarkVotes all;
  for (const MarkVotes& votes : columns_with_a_say(columns)) all.add(votes);
  if (all.points + all.commas == 0) return std::nullopt;
  return all.commas > all.points ? ',' : '.';
}

/// Three decimals are common, so they are doubted only beside another sign of thousands points.
bool is_in_doubt(const MarkVotes& votes, char delimiter) {
  const bool doubts_points = delimiter == ';' || (delimiter != ',' && votes.has_hundreds);
  return !votes.open_comma.empty() || (doubts_points && !votes.open_point.empty());
}

void reject_open_mark(const Input& input, std::span<const MarkVotes> columns, char delimiter) {
  for (const MarkVotes& votes : columns_with_a_say(columns)) {
    if (!is_in_doubt(votes, delimiter)) continue;
    const bool has_comma = !votes.open_comma.empty();
    const std::string_view text = has_comma ? votes.open_comma : votes.open_point;
    const bool is_grouped = votes.has_hundreds || (has_comma && delimiter == ',');
    const char likelier = has_comma == is_grouped ? '.' : ',';
    throw Doubt(input.locate(text.data()),
                fmt::format("{} may be {} or {}, and no other number settles it; give --decimal "
                            "point or --decimal comma",
                            excerpt(text), plain_number(text, '.').value_or(""),
                            plain_number(text, ',').value_or("")),
                {{"--decimal", likelier == '.' ? "point" : "comma"},
                 [likelier](ReadOptions& read) { read.csv.decimal_mark = likelier; }});
  }
}

using Votes = std::vector<MarkVotes>;

bool may_hold_values(const CsvFile& file, std::size_t column) {
  const std::string& name = file.names()[column];
  return column == 0 || !(names_label(name) || names_time(name));
}

Votes votes_of_sample(const CsvFile& file) {
  constexpr std::int64_t enough_in_column = 8;
  constexpr std::int64_t enough_in_all = 256;
  Votes votes(file.width());
  const auto first = split_record(file.first_record(), file.dialect().delimiter);
  const bool starts_with_data =
      file.has_header() != true && std::ranges::none_of(first, [](auto field) {
        return kind_of_field(bare(field)) == FieldKind::word;
      });
  std::int64_t all = 0;
  for (std::size_t column = 0; column < file.width() && all < enough_in_all; ++column) {
    if (!may_hold_values(file, column)) continue;
    MarkVotes& own = votes[column];
    if (starts_with_data) own.count(bare(first[column]));
    for (const std::string_view text : file.sample(column)) {
      if (own.points + own.commas < enough_in_column) own.count(text);
    }
    all += own.points + own.commas;
  }
  return votes;
}

/// Of the columns from `first` on.
Votes votes_of_chunk(const CsvFile& file, const CsvChunk& chunk, std::size_t first) {
  const auto has_mark = [](std::string_view text) {
    return text.find('.') != text.npos || text.find(',') != text.npos;
  };
  if (!has_mark(chunk.text)) {
    file.input().let_go(chunk.text);
    return {};
  }
  Votes votes(file.width());
  std::vector<std::string_view> fields;
  file.for_each_record(chunk, [&](std::int64_t /*number*/, std::string_view record) {
    const std::size_t start = first == 0 ? 0 : record.find(file.dialect().delimiter);
    if (start == record.npos || !has_mark(record.substr(start)) || file.is_empty_row(record))
      return;
    file.split(record, fields);
    for (std::size_t column = first; column < file.width(); ++column) {
      votes[column].count(bare(fields[column]));
    }
  });
  return votes;
}

/// Reads on until some number settles the mark.
void add_later_votes(const Context& context, const CsvFile& file, Votes& votes) {
  constexpr std::size_t batch = 8;
  const std::size_t first = file.width() > 1 ? 1 : 0;
  const std::vector<CsvChunk> chunks = file.chunks(true);
  for (std::size_t done = 0; done < chunks.size(); done += batch) {
    if (voted_mark(std::span(votes).subspan(first))) return;
    std::vector<Votes> parts(std::min(batch, chunks.size() - done));
    parallel_for(thread_count(context), std::ssize(parts), [&](std::int64_t part) {
      parts[part] = votes_of_chunk(file, chunks[done + part], first);
    });
    for (const Votes& part : parts) {
      for (std::size_t column = 0; column < part.size(); ++column) {
        if (may_hold_values(file, column)) votes[column].add(part[column]);
      }
    }
    check_stop(context);
  }
}

}  // namespace

std::optional<char> find_decimal_mark(const Context& context, const CsvFile& file) {
  const char delimiter = file.dialect().delimiter;
  Votes votes = votes_of_sample(file);
  // Between commas a decimal comma is rare, so one that comes late is left to be an error.
  const auto has_point = [](const MarkVotes& own) { return !own.open_point.empty(); };
  const bool may_have_commas = delimiter != ',' && std::ranges::none_of(votes, has_point);
  const bool is_open =
      std::ranges::any_of(votes, [&](const MarkVotes& own) { return is_in_doubt(own, delimiter); });
  if ((may_have_commas || is_open) && !file.sample(0).empty())
    add_later_votes(context, file, votes);
  const std::optional<char> mark = voted_mark(votes);
  if (!mark) reject_open_mark(file.input(), votes, delimiter);
  return mark;
}

}  // namespace gapless

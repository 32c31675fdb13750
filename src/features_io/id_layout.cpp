#include "features_io/id_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "features_io/end_names.hpp"
#include "io/column_names.hpp"
#include "io/csv_syntax.hpp"
#include "io/limits.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

/// Later fields are not looked at.
constexpr std::size_t most_id_fields = 1000;

/// Stops at a remark after the ids, and at the attributes that NetworkX writes there.
void split_at_blanks(std::string_view line, IdFields& fields) {
  fields.clear();
  for (line = trim(line); !line.empty(); line = trim(line.substr(fields.back().size()))) {
    if (fields.size() == most_id_fields) return;
    if (fields.size() >= 2 && (line[0] == '#' || line[0] == '%' || line[0] == '{')) return;
    const char* closed = line[0] == '"' ? past_closing_quote(line.begin(), line.end()) : nullptr;
    fields.emplace_back(line.begin(),
                        std::find_if(closed ? closed : line.begin(), line.end(), is_space));
  }
}

bool is_whole_id(std::string_view field) {
  return parse_integer(bare(field)).has_value();
}

/// The one that most lines have, if more than half do.
char guess_id_delimiter(const IdFields& lines) {
  IdFields words;
  const auto starts_with_two_numbers = [&](std::string_view line) {
    split_at_blanks(line, words);
    return words.size() >= 2 && is_whole_id(words[0]) && is_whole_id(words[1]);
  };
  if (std::ranges::all_of(lines, starts_with_two_numbers)) return ' ';
  char best = ' ';
  std::ptrdiff_t most = std::ssize(lines) / 2;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const std::ptrdiff_t count = std::ranges::count_if(lines, [&](std::string_view line) {
      line = trim(line.substr(0, std::min(line.find(" {'"), line.find(" # "))));
      const bool is_quoted_word = line.starts_with('"') && line.find("\" ") != line.npos &&
                                  line.find("\" ") < line.find(std::string{'"', delimiter});
      return !is_quoted_word && count_fields(line, delimiter) > 1;
    });
    if (count > most) best = delimiter;
    most = std::max(most, count);
  }
  return best;
}

/// Whether the first line has a word above nothing but numbers.
bool has_word_above_numbers(std::span<const IdFields> lines) {
  const auto is_word = [](std::string_view field) {
    return !bare(field).empty() && !parse_number(bare(field));
  };
  if (parse_number(bare(lines[0][0])) || parse_number(bare(lines[0][1]))) return false;
  for (std::size_t column = 0; column < lines[0].size(); ++column) {
    const auto has_word = [&](const IdFields& line) { return is_word(line[column]); };
    if (has_word(lines[0]) && std::ranges::none_of(lines.subspan(1), has_word)) return true;
  }
  return false;
}

bool is_table_of_values(std::span<const IdFields> lines) {
  const auto has_fraction = [](const IdFields& line) {
    return parse_number(bare(line[1])) && !is_whole_id(line[1]);
  };
  const IdFields& names = lines[0];
  const bool is_s_and_t = lower_case(bare(names[1])) == "t";  // That "t" is no time.
  return names.size() > 4 || end_names::names_no_end(names[0]) ||
         (end_names::names_no_end(names[1]) && !is_s_and_t) ||
         std::ranges::any_of(lines, has_fraction);
}

/// Whether the first of `lines`, which are of one width, is a header. It may choose the columns.
bool take_id_header(const Input& input, std::span<const IdFields> lines, IdLayout& layout) {
  const IdFields& first = lines[0];
  const bool may_be_header = first.size() >= 2 && lines.size() >= 2;
  auto ends = end_names::certain(first);
  if (!ends && may_be_header) ends = end_names::likely(lines);
  if (ends) {
    std::tie(layout.from_column, layout.to_column) = *ends;
    return true;
  }
  if (!may_be_header) return false;
  if (name_matrix_axes(bare(first[0]), bare(first[1]))) return true;
  const bool has_nameless_index = first.size() > 2 && bare(first[0]).empty();
  if (!has_nameless_index && !has_word_above_numbers(lines)) return false;
  if (!is_table_of_values(lines)) return true;
  input.reject(first[0].data(),
               "is the header of a table, with no columns source and target; if it lists edges, "
               "give their ends those names");
}

/// The number of lines above a header that names source and target, such as a title.
std::size_t lines_above_header(const Input& input, std::span<const IdFields> lines) {
  const auto is_header = [](const IdFields& line) { return end_names::certain(line).has_value(); };
  const auto is_pair = [](const IdFields& line) {
    return line.size() >= 2 && !bare(line[0]).empty() && !bare(line[1]).empty();
  };
  const auto header = std::ranges::find_if(lines, is_header);
  if (header == lines.end()) return 0;
  if (std::none_of(lines.begin(), header, is_pair)) return header - lines.begin();
  if (lower_case(bare(header->front())) != "source") return 0;
  input.reject(header->front().data(),
               "looks like the header; begin the lines above it with #. If it is an edge, start "
               "the file with the header from,to");
}

bool has_arrow(const IdFields& line) {
  return line.size() > 2 && is_one_of(line[1], {"->", "--"});
}

bool has_more_than_a_weight(const IdFields& line) {
  const auto is_given = [&](std::size_t column) {
    return column < line.size() && !bare(line[column]).empty();
  };
  if (!is_given(2) || bare(line[2]).starts_with('{')) return false;
  return is_given(3) || std::ranges::none_of(line[2], is_digit);
}

void refuse_foreign_graphs(const Input& input, std::string_view text) {
  const auto refuse_if = [&](bool is_it, std::string_view format) {
    if (!is_it) return;
    input.reject(
        fmt::format("is {}; save it as Matrix Market, an edge list, GML, GraphML or .tns", format));
  };
  const std::string start = lower_case(trim(text.substr(0, 4096)));
  const std::string_view first_line = std::string_view(start).substr(0, start.find('\n'));
  refuse_if(start.find('\0') != std::string::npos, "not text");
  refuse_if(start.starts_with("*vertices") || start.starts_with("*network"), "a Pajek file");
  refuse_if(start.starts_with("<number of "), "a TNTP file");
  refuse_if(start.starts_with('{') || start.starts_with("[{") || trim(first_line) == "[", "JSON");
  refuse_if(first_line.find("graph ") < 10 && first_line.find('{') != first_line.npos,
            "a DOT file");
  for (const std::string_view mark : {"\np sp ", "\np edge "}) {
    refuse_if(("\n" + start).find(mark) != std::string::npos, "a DIMACS file");
  }
}

}  // namespace

std::string_view IdLayout::take_line(std::string_view& rest) {
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::size_t first = line.find_first_not_of(" \t\r,;");
    if (first != std::string_view::npos && !trim(line).starts_with('#') &&
        !trim(line).starts_with('%')) {
      return line;
    }
  }
  return {};
}

void IdLayout::split(std::string_view line, IdFields& fields) const {
  if (delimiter == ' ') return split_at_blanks(line, fields);
  fields.clear();
  for (const char* at = line.begin();; ++at) {
    const char* end = field_end(at, line.end(), delimiter);
    fields.emplace_back(std::exchange(at, end), end);
    if (end == line.end() || fields.size() == most_id_fields) return;
  }
}

IdLayout guess_id_layout(const Input& input) {
  IdLayout layout{.text = input.bytes()};
  if (layout.text.starts_with(byte_order_mark)) layout.text.remove_prefix(byte_order_mark.size());
  refuse_foreign_graphs(input, layout.text);
  if (std::string_view rest = layout.text; named_delimiter(IdLayout::take_line(rest)))
    layout.text = rest;
  constexpr std::size_t sample_lines = 200;
  IdFields lines;
  for (std::string_view rest = layout.text; lines.size() < sample_lines;) {
    const std::string_view line = IdLayout::take_line(rest);
    if (line.empty()) break;
    check_line_length(input, line);
    lines.push_back(line);
  }
  if (lines.empty()) input.reject("has no pair of ids; give it a line with two for each edge");
  layout.delimiter = guess_id_delimiter(lines);

  std::vector<IdFields> sample(lines.size());
  for (std::size_t at = 0; at < lines.size(); ++at) layout.split(lines[at], sample[at]);
  const auto above = static_cast<std::ptrdiff_t>(lines_above_header(input, sample));
  sample.erase(sample.begin(), sample.begin() + above);
  for (IdFields& fields : sample) fields.resize(sample[0].size());
  if (take_id_header(input, sample, layout)) {
    layout.names = {field_text(sample[0][layout.from_column]),
                    field_text(sample[0][layout.to_column])};
    layout.text = {lines[above].end(), layout.text.end()};
  } else if (std::ranges::all_of(sample, has_arrow)) {
    layout.to_column = 2;
  } else {
    layout.has_doubtful_columns = std::ranges::any_of(sample, has_more_than_a_weight);
  }
  return layout;
}

}  // namespace gapless

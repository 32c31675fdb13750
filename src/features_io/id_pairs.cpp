#include "features_io/id_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/progress.hpp"
#include "features_io/plain_text.hpp"
#include "io/csv_syntax.hpp"
#include "io/limits.hpp"
#include "io/text_encoding.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

bool has_open_quote(std::string_view field) {
  field = trim(field);
  return field.starts_with('"') && bare(field).size() == field.size();
}

}  // namespace

IdPairFile::IdPairFile(const Context& context, const Input& input)
    : input_(decode_text(context, plain_text(context, input), "")),
      layout_(guess_id_layout(input_)) {}

/// Between blanks, an id that holds a space shows only in the number of fields. `width` is that of
/// the first line, and a weight may come and go.
void IdPairFile::check_width(std::string_view line, const IdFields& fields,
                             std::size_t& width) const {
  if (fields.size() <= std::max(layout_.from_column, layout_.to_column)) {
    input_.reject(line.data(), "lacks the second id of its pair; add it, or remove the line");
  }
  if (layout_.delimiter != ' ') return;
  if (width == 0) width = fields.size();
  if (fields.size() == width) return;
  if (fields.size() + width == 5 && (width == 3 || parse_number(fields[2]))) return;
  input_.reject(line.data(),
                fmt::format("has {} fields where the first line has {}; give each edge "
                            "its own line, and put ids with spaces in quotes",
                            fields.size(), width));
}

/// A field in quotes, such as a note, may run over several lines.
std::string_view IdPairFile::take_rest_of_record(std::string_view line,
                                                 std::string_view& rest) const {
  RecordCursor cursor(line, rest.end(), {.delimiter = layout_.delimiter});
  const std::string_view record = cursor.next();
  if (cursor.stray_quote() && record.size() > line.size()) {
    input_.reject(line.data(), "a field opens with a quote and does not end with one; close it");
  }
  rest = {cursor.position(), rest.end()};
  return record;
}

void IdPairFile::for_each_pair(const Context& context, const Visit& visit) const {
  IdFields fields;
  std::string from_scratch;
  std::string to_scratch;
  std::size_t width = 0;
  Trail trail(input_);
  std::string_view rest = layout_.text;
  for (std::int64_t count = 0;; ++count) {
    std::string_view line = IdLayout::take_line(rest);
    if (line.empty()) return;
    check_line_length(input_, line);
    layout_.split(trail(line), fields);
    if (layout_.delimiter != ' ' && has_open_quote(fields.back())) {
      line = take_rest_of_record(line, rest);
      layout_.split(line, fields);
    }
    check_width(line, fields, width);
    const auto id = [&](std::string_view field, std::string& scratch) {
      if (has_open_quote(field)) {
        input_.reject(line.data(), "an id opens with a quote and does not end with one; close it");
      }
      const std::string_view text = field_text(field, scratch);
      if (text.empty())
        input_.reject(line.data(), "has an empty id; give it one, or remove the line");
      return text;
    };
    const std::string_view from = id(fields[layout_.from_column], from_scratch);
    const std::string_view to = id(fields[layout_.to_column], to_scratch);
    // Files that were joined have their header again.
    if (names().empty() || from != names()[0] || to != names()[1]) visit(from, to, line.data());
    if (count % (1 << 16) == 0) {
      report_progress(context, "reading",
                      1 - static_cast<double>(rest.size()) / layout_.text.size());
    }
  }
}

}  // namespace gapless

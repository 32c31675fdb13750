// The passes of `CsvFile` over all its lines, and what they tell.
#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/csv_file.hpp"
#include "io/head_lines.hpp"
#include "io/limits.hpp"
#include "io/text_encoding.hpp"

namespace gapless {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

std::string lines_in_words(std::int64_t count, std::string_view kind) {
  return fmt::format("{} {}{}", count, kind, count == 1 ? "" : "s");
}

}  // namespace

CsvFile::Stretch CsvFile::survey_stretch(std::string_view text, const char* limit) const {
  Stretch stretch;
  RecordCursor cursor(text, limit, dialect_);
  while (!cursor.done()) {
    const std::string_view record = cursor.next();
    const LineKind kind = kind_of(record);
    ++stretch.lines[static_cast<int>(kind)];
    if (record.size() > longest_line) stretch.long_line = record;
    if (kind != LineKind::comment || stretch.comment_like_data != nullptr) continue;
    const bool is_like_data =
        width() > 1 && count_fields(record, dialect_.delimiter) == width() &&
        kind_of_field(bare(field_at(record, dialect_.delimiter, width() - 1))) == FieldKind::number;
    if (is_like_data) stretch.comment_like_data = record.data();
  }
  stretch.text = {text.data(), cursor.position()};
  stretch.stray_quote = cursor.stray_quote();
  stretch.is_utf8 = is_utf8(stretch.text);
  input_.let_go(stretch.text);
  return stretch;
}

bool CsvFile::survey(const Context& context, std::string_view lines) {
  const char* end = lines.data() + lines.size();
  std::vector<const char*> cuts = {lines.data()};
  do {
    const char* from = cuts.back() + std::min<std::size_t>(chunk_bytes, end - cuts.back());
    const char* newline = find_letter(
        from, from + std::min<std::size_t>(longest_line + 1, end - from), dialect_.line_end.back());
    check_line_length(input_, {from, newline});
    cuts.push_back(newline + (newline != end));
    input_.let_go({from, newline});
  } while (cuts.back() != end);

  stretches_.resize(cuts.size() - 1);
  const auto scan = [&](std::size_t index, const char* begin) {
    stretches_[index] = survey_stretch({begin, std::max(begin, cuts[index + 1])}, end);
  };
  parallel_for(thread_count(context), std::ssize(stretches_),
               [&](std::int64_t index) { scan(index, cuts[index]); });
  check_stop(context);

  // A cut inside a quoted field shows when the stretch before runs past it.
  const char* begin = lines.data();
  for (std::size_t index = 0; index < stretches_.size(); ++index) {
    if (begin != cuts[index]) scan(index, begin);
    reject_stray_quote(stretches_[index].stray_quote);
    check_line_length(input_, stretches_[index].long_line);
    begin += stretches_[index].text.size();
  }
  return std::ranges::all_of(stretches_, &Stretch::is_utf8);
}

std::vector<CsvChunk> CsvFile::chunks(bool has_header) const {
  std::vector<CsvChunk> chunks;
  std::int64_t records = 0;
  for (const Stretch& stretch : stretches_) {
    CsvChunk chunk{stretch.text, records, stretch.count(LineKind::data)};
    if (!skips_empty_rows_) chunk.records += stretch.count(LineKind::empty_row);
    if (chunks.empty() && !has_header) {
      chunk.text = {head_.first.data(), chunk.text.end()};
      chunk.records += is_skipped(RecordCursor(chunk.text, dialect_).next()) ? 0 : 1;
    }
    records += chunks.emplace_back(chunk).records;
  }
  if (records == 0) input_.reject("has a header and no data");
  return chunks;
}

void CsvFile::describe(Notes& notes) const {
  notes.tell("encoding",
             dialect_.encoding + (dialect_.has_byte_order_mark ? " with a byte-order mark" : ""));
  notes.tell("delimiter", width() == 1 ? "none" : delimiter_name(dialect_.delimiter));
  notes.tell("decimal_mark", dialect_.decimal_mark == ',' ? "comma" : "point");
  notes.tell("line_end", dialect_.line_end == "\n"   ? "LF"
                         : dialect_.line_end == "\r" ? "CR"
                                                     : "CRLF");

  std::string skipped;
  const auto add = [&](std::int64_t count, std::string_view kind, std::string_view rest = {}) {
    if (count > 0)
      skipped.append(skipped.empty() ? "" : ", ").append(lines_in_words(count, kind)) += rest;
  };
  const auto total = [&](LineKind kind) {
    std::int64_t count = 0;
    for (const Stretch& stretch : stretches_) count += stretch.count(kind);
    return count;
  };
  const std::string_view end(stretches_.back().text.end(), text_.end());
  add(input_.line_of(head_.first.data()) - 1, "line", " above the table");
  add(std::ssize(head_.units), "line", " of units");
  add(total(LineKind::repeat) - std::ssize(head_.units), "repeated header line");
  add(total(LineKind::comment), "comment");
  add(total(LineKind::blank), "blank line");
  add(std::ssize(footer_), "line", " below the table");
  if (footer_.empty()) {
    add(std::ranges::count(end, dialect_.line_end.back()) - 1, "blank line", " at the end");
  }
  notes.tell("skipped_lines", skipped.empty() ? "none" : skipped);
}

void CsvFile::add_warnings(std::vector<std::string>& warnings) const {
  if (doubts_encoding_) {
    warnings.push_back(fmt::format(
        "{}: is not all UTF-8, and is read as {}; if its labels look wrong, give --encoding",
        input_.name(), dialect_.encoding));
  }
  for (const std::string_view units : head_.units) {
    warnings.push_back(input_.locate(units.data()) + ": is taken for a line of units, and skipped");
  }
  if (!footer_.empty()) {
    std::string line(footer_.back());
    std::ranges::replace_if(line, stands_for_spaces, ' ');
    warnings.push_back(fmt::format("{}: {} is taken for a footer, and skipped with all below it",
                                   input_.locate(footer_.back().data()), excerpt(line)));
  }
  const auto odd = std::ranges::find_if(stretches_, &Stretch::comment_like_data);
  if (odd == stretches_.end()) return;
  warnings.push_back(input_.locate(odd->comment_like_data) +
                     ": is skipped as a comment; if it is data, put its first field in quotes");
}

}  // namespace gapless

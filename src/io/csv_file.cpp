#include "io/csv_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t sample_records = 2000;

/// The text from the first line that is not empty.
std::string_view readable_text(const Input& input) {
  std::string_view text = input.bytes();
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    input.reject("is UTF-16 text; save it as UTF-8");
  }
  if (text.substr(0, 4096).find('\0') != std::string_view::npos) {
    input.reject("is not UTF-8 text, NumPy or Matrix Market; export the table as CSV");
  }
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) input.reject("is empty");
  text.remove_prefix(text.find_last_of("\r\n", first) + 1);
  if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5) {
    input.reject(text.data(), "is a sep= line for spreadsheets, and not a header; remove it");
  }
  return text;
}

std::string_view guess_line_end(std::string_view text) {
  const std::size_t newline = text.find('\n');
  if (newline == std::string_view::npos) return text.find('\r') == newline ? "\n" : "\r";
  return newline > 0 && text[newline - 1] == '\r' ? "\r\n" : "\n";
}

/// Picks the delimiter that cuts the first lines evenly. The comma is the last choice, because it
/// also turns up within the fields of other files.
Dialect guess_dialect(std::string_view text) {
  constexpr int lines_compared = 20;
  const std::string_view line_end = guess_line_end(text);
  Dialect best{',', line_end};
  std::size_t most_fields = 1;
  for (const char delimiter : {'\t', ';', ','}) {
    const Dialect dialect{delimiter, line_end};
    RecordCursor cursor(text.substr(0, chunk_bytes), text.data() + text.size(), dialect);
    const std::size_t fields = split_record(cursor.next(), delimiter).size();
    bool even = fields > 1;
    for (int line = 0; even && line < lines_compared && !cursor.done(); ++line) {
      const std::string_view record = cursor.next();
      even = trim(record).empty() || split_record(record, delimiter).size() == fields;
    }
    if (even && !cursor.stray_quote()) return dialect;
    if (fields > most_fields) best = dialect;
    most_fields = std::max(most_fields, fields);
  }
  return best;
}

}  // namespace

CsvFile::CsvFile(Input input)
    : input_(std::move(input)), text_(readable_text(input_)), dialect_(guess_dialect(text_)) {
  const char* end = text_.data() + text_.size();
  RecordCursor first(text_.substr(0, chunk_bytes), end, dialect_);
  first_record_ = first.next();
  reject_stray_quote(first.stray_quote());
  after_first_ = {first.position(), end};
  for (const std::string_view field : split_record(first_record_, dialect_.delimiter)) {
    names_.push_back(field_text(field));
  }
  RecordCursor cursor(after_first_.substr(0, chunk_bytes), end, dialect_);
  sample_.resize(width());
  std::vector<std::string_view> fields;
  while (!cursor.done() && sample_.front().size() < sample_records) {
    const std::string_view record = cursor.next();
    reject_stray_quote(cursor.stray_quote());
    if (is_empty_row(record)) continue;
    split(record, fields);
    for (std::size_t column = 0; column < width(); ++column)
      sample_[column].push_back(bare(fields[column]));
  }
}

std::vector<CsvChunk> CsvFile::chunks(const Context& context, bool has_header) const {
  const std::string_view body = has_header ? after_first_ : text_;
  const char* end = body.data() + body.size();
  std::vector<const char*> cuts = {body.data()};
  while (cuts.back() != end) {
    const char* from = cuts.back() + std::min<std::size_t>(chunk_bytes, end - cuts.back());
    const char* newline = find_letter(from, end, dialect_.line_end.back());
    cuts.push_back(newline + (newline != end));
    input_.let_go({from, newline});
  }

  std::vector<CsvChunk> chunks(cuts.size() - 1);
  std::vector<const char*> stray_quotes(chunks.size());
  const auto scan = [&](std::size_t index, const char* begin) {
    RecordCursor cursor({begin, std::max(begin, cuts[index + 1])}, end, dialect_);
    std::int64_t records = 0;
    while (!cursor.done()) records += !is_blank(cursor.next());
    chunks[index] = {.text = {begin, cursor.position()}, .records = records};
    stray_quotes[index] = cursor.stray_quote();
    input_.let_go(chunks[index].text);
  };
  parallel_for(thread_count(context), std::ssize(chunks),
               [&](std::int64_t index) { scan(index, cuts[index]); });
  check_stop(context);

  // A cut inside a quoted field shows when the chunk before runs past it.
  const char* begin = body.data();
  std::int64_t records = 0;
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    if (begin != cuts[index]) scan(index, begin);
    reject_stray_quote(stray_quotes[index]);
    chunks[index].first_record = records;
    records += chunks[index].records;
    begin += chunks[index].text.size();
  }
  if (records == 0) input_.reject("has a header and no data");
  return chunks;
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
  const std::size_t fields = split_record(record, dialect_.delimiter).size();
  input_.reject(record.data(),
                fmt::format("has {} field{} where line {} has {}; every line needs the same "
                            "number, with an empty field for a hole and no title or comment lines",
                            fields, fields == 1 ? "" : "s", input_.line_of(text_.data()), width()));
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
  std::string header(input_.bytes().data(), first_record_.data() + first_record_.size());
  for (std::string name : added) {
    const auto is_same = [&](const std::string& other) { return lower_case(other) == name; };
    while (std::ranges::any_of(names_, is_same)) name.insert(0, "fill_");
    header.append(1, dialect_.delimiter).append(name);
  }
  return header.append(dialect_.line_end);
}

}  // namespace gapless

#include "io/influx_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/progress.hpp"
#include "io/exports.hpp"
#include "io/limits.hpp"

namespace gapless {
namespace {

bool is_annotation(std::string_view first_field) {
  return is_one_of(bare(first_field), {"#group", "#datatype", "#default"});
}

bool is_influx_header(std::string_view record, char delimiter) {
  const std::size_t first = bare(field_at(record, delimiter, 0)).empty() ? 1 : 0;
  const std::string_view name = bare(field_at(record, delimiter, first));
  const auto next = [&] { return bare(field_at(record, delimiter, first + 1)); };
  if (name == "error") return first == 1 && next() == "reference";
  return name == "result" && next() == "table" &&
         (first == 1 || record.find("_time") != std::string_view::npos);
}

/// A spreadsheet pads an empty line with delimiters.
bool is_padding(std::string_view record, char delimiter) {
  return std::ranges::all_of(record, [&](char letter) {
    return letter == delimiter || letter == '"' || is_space(letter);
  });
}

/// Where the first table starts, past a title, and how it is written.
std::optional<std::pair<const char*, Dialect>> influx_start(std::string_view text) {
  constexpr int most_title_lines = 8;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text.substr(0, 1 << 16);
  for (int line = 0; line < most_title_lines && !text.empty(); ++line) {
    const std::string_view record = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(record.size());
    const std::string_view line_end = text.starts_with("\r\n") ? "\r\n"
                                      : text.starts_with('\r') ? "\r"
                                                               : "\n";
    for (const char delimiter : {',', ';', '\t'}) {
      const std::string_view first = field_at(record, delimiter, 0);
      if (first.size() == record.size()) continue;
      if (is_annotation(first) || is_influx_header(record, delimiter)) {
        return std::pair(record.data(), Dialect{.delimiter = delimiter, .line_end = line_end});
      }
    }
    text.remove_prefix(std::min(text.size(), line_end.size()));
  }
  return std::nullopt;
}

using Annotations = std::map<std::string_view, std::string_view>;

std::vector<InfluxColumn> columns_of(std::string_view header, const Annotations& annotations,
                                     char delimiter) {
  std::vector<InfluxColumn> columns;
  for (const std::string_view name : split_record(header, delimiter)) {
    columns.push_back({field_text(name)});
  }
  while (columns.size() > 1 && columns.back().name.empty()) columns.pop_back();
  for (const auto& [kind, record] : annotations) {
    const std::vector<std::string_view> fields = split_record(record, delimiter);
    for (std::size_t at = 1; at < std::min(columns.size(), fields.size()); ++at) {
      InfluxColumn& column = columns[at];
      (kind == "#group"      ? column.group
       : kind == "#datatype" ? column.type
                             : column.usual) = field_text(fields[at]);
    }
  }
  return columns;
}

void note_first_record(std::string_view record, char delimiter,
                       std::vector<InfluxColumn>& columns) {
  const std::vector<std::string_view> fields = split_record(record, delimiter);
  for (std::size_t at = 0; at < std::min(columns.size(), fields.size()); ++at) {
    columns[at].first = field_text(fields[at]);
  }
}

void reject_error_table(const Input& input, const InfluxTable& table) {
  if (table.columns.size() != 3 || table.columns[1].name != "error") return;
  input.reject(table.header.data(),
               fmt::format("InfluxDB ended its answer with an error, so the data is not whole: {}",
                           server_text(table.columns[1].first)));
}

}  // namespace

bool looks_like_influx(std::string_view text) {
  return influx_start(text).has_value();
}

InfluxFile split_influx_tables(const Context& context, const Input& input) {
  const auto start = influx_start(input.bytes());
  if (!start) input.reject("is not InfluxDB's annotated CSV");
  InfluxFile file{start->second};
  const char delimiter = file.dialect.delimiter;
  const char* end = input.bytes().data() + input.bytes().size();
  Annotations annotations;
  const char* table_start = nullptr;
  Trail trail(input);
  for (RecordCursor cursor({start->first, end}, file.dialect); !cursor.done();) {
    const std::string_view record = trail(cursor.next());
    check_line_length(input, record);
    if (cursor.stray_quote()) input.reject(cursor.stray_quote(), "a quote is not closed; close it");
    if (is_padding(record, delimiter)) continue;
    const std::string_view first = field_at(record, delimiter, 0);
    if (annotations.empty()) table_start = record.data();
    if (is_annotation(first)) {
      annotations[bare(first)] = record;
    } else if (first.starts_with('#')) {
      continue;
    } else if (!annotations.empty() || is_influx_header(record, delimiter)) {
      check_stop(context);
      file.tables.push_back({columns_of(record, annotations, delimiter),
                             {table_start, cursor.position()},
                             record,
                             {cursor.position(), cursor.position()}});
      annotations.clear();
    } else if (!file.tables.empty()) {
      InfluxTable& table = file.tables.back();
      if (table.records.empty()) note_first_record(record, delimiter, table.columns);
      table.text = {table.text.data(), cursor.position()};
      table.records = {table.records.data(), cursor.position()};
    }
  }
  if (!annotations.empty()) {
    input.reject(table_start, "no header follows these annotations; export the file again");
  }
  for (const InfluxTable& table : file.tables) reject_error_table(input, table);
  return file;
}

void InfluxFile::for_each_record(
    const Context& context, const Input& input, const InfluxTable& table,
    const std::function<void(std::string_view, std::span<const std::string_view>)>& visit) const {
  constexpr std::int64_t records_between_checks = 1 << 16;
  const std::size_t width = table.columns.size();
  Trail trail(input);
  std::int64_t count = 0;
  for (RecordCursor cursor(table.records, dialect); !cursor.done();) {
    const std::string_view record = trail(cursor.next());
    if (is_padding(record, dialect.delimiter) || record.starts_with('#')) continue;
    std::vector<std::string_view> fields = split_record(record, dialect.delimiter);
    while (fields.size() > width && bare(fields.back()).empty()) fields.pop_back();
    if (fields.size() != width) {
      input.reject(record.data(),
                   fmt::format("has {} fields where the header on line {} has {}; correct it, or "
                               "export the file again",
                               fields.size(), input.line_of(table.header.data()), width));
    }
    visit(record, fields);
    if (++count % records_between_checks == 0) check_stop(context);
  }
}

}  // namespace gapless

// The inner loop of reading a long file.
#include <cmath>
#include <utility>

#include "io/batches.hpp"
#include "io/long_lines.hpp"
#include "table/label_index.hpp"
#include "table/time_reader.hpp"

namespace gapless {
namespace {

/// The distinct labels along one axis, and the record in which each is first seen.
struct Axis {
  std::int32_t add(std::string_view label, std::string_view record) {
    const std::int32_t number = index.add(label);
    if (number == std::ssize(first_records)) first_records.push_back(record);
    return number;
  }

  /// Adds the labels of one chunk. Returns their numbers here.
  std::vector<std::int32_t> absorb(const Axis& part) {
    std::vector<std::int32_t> numbers(part.index.size());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      numbers[at] = add(part.index.labels()[at], part.first_records[at]);
    }
    return numbers;
  }

  LabelIndex index;
  std::vector<std::string_view> first_records;
};

/// Chunks number their labels on their own, so that they need not wait for each other.
struct ParsedChunk {
  Axis rows;
  Axis groups;
  std::vector<std::int32_t> row_of_line;
  std::vector<std::int32_t> group_of_line;
};

/// Text that tells groups apart. It may be a view into `scratch`.
std::string_view group_key(const std::vector<std::string_view>& fields,
                           const std::vector<std::size_t>& keys, std::string& scratch) {
  if (keys.size() == 1) return field_text(fields[keys.front()], scratch);
  scratch.clear();
  std::string part;
  for (const std::size_t key : keys) scratch.append(field_text(fields[key], part)).push_back('\0');
  return scratch;
}

void parse_values(const LongLayout& layout, const std::vector<std::string_view>& fields,
                  std::vector<double>& values) {
  const CsvFile& file = layout.file;
  for (const std::size_t field : layout.roles.values) {
    const auto value = file.value_of(fields[field], layout.parser);
    if (!value) {
      reject_value(file.input(), bare(fields[field]), "column " + excerpt(file.names()[field]));
    }
    values.push_back(*value);
  }
  if (std::isnan(values.back()) && bare(fields[layout.roles.row]).empty()) {
    file.input().reject(fields.front().data(),
                        "has neither a row nor a value; remove it if it is a line of units");
  }
}

/// Stores the values and times at once, and leaves the labels to be numbered.
ParsedChunk parse_chunk(LongLayout& layout, const CsvChunk& chunk, LineTimes* lines) {
  const LongRoles& roles = layout.roles;
  ParsedChunk parsed;
  std::vector<double> values;
  values.reserve(chunk.records * layout.values_per_line());
  parsed.group_of_line.resize(chunk.records);
  parsed.row_of_line.resize(lines ? 0 : chunk.records);
  std::vector<double> times(lines ? chunk.records : 0);
  std::vector<std::uint32_t> starts(times.size());
  std::optional<TimeReader> time_of;
  if (lines) time_of.emplace(lines->notation);
  std::vector<std::string_view> fields;
  std::string scratch;
  layout.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
    number -= chunk.first_record;
    layout.file.split(record, fields);
    parse_values(layout, fields, values);
    parsed.group_of_line[number] =
        parsed.groups.add(group_key(fields, roles.keys, scratch), record);
    if (time_of) {
      const TimeLabel label = time_label_in(fields, roles);
      times[number] = (*time_of)(label);
      if (std::isnan(times[number])) {
        layout.file.input().reject(label.text.data(), lines->notation.complaint(label));
      }
      starts[number] = record.data() - chunk.text.data();
    } else {
      parsed.row_of_line[number] = parsed.rows.add(field_text(fields[roles.row], scratch), record);
    }
  });
  layout.entries.set_values(chunk.first_record * layout.values_per_line(), values);
  if (lines) {
    lines->times.write(chunk.first_record, times);
    lines->starts.write(chunk.first_record, starts);
  }
  return parsed;
}

}  // namespace

std::vector<std::string> parse_long_lines(const Context& context, LongLayout& layout,
                                          LineTimes* times, const Allowance& allowance) {
  const Input& input = layout.file.input();
  const std::vector<CsvChunk>& chunks = layout.chunks;
  const auto width = static_cast<std::int32_t>(layout.values_per_line());
  const std::int64_t entries = layout.lines() * width;
  const bool is_held = allowance.holds(
      input, times ? EntryList::entry_bytes * entries + LineTimes::line_bytes * layout.lines()
                   : EntryList::held_bytes * entries);
  layout.entries = EntryList(is_held, entries);
  layout.entries.resize(entries);
  if (times) {
    times->times = SpooledArray<double>(is_held);
    times->times.resize(layout.lines());
    times->starts = SpooledArray<std::uint32_t>(is_held);
    times->starts.resize(layout.lines());
  }

  Axis rows;
  Axis groups;
  std::vector<ParsedChunk> parts(chunks.size());
  const auto collect = [&](std::int64_t at) {
    ParsedChunk part = std::move(parts[at]);
    const std::vector<std::int32_t> row_numbers = rows.absorb(part.rows);
    const std::vector<std::int32_t> group_numbers = groups.absorb(part.groups);
    const std::int64_t labels = rows.index.size() + std::int64_t{groups.index.size()} * width;
    allowance.require_index(input, Allowance::label_bytes * labels);
    for (std::int32_t& row : part.row_of_line) row = row_numbers[row];
    layout.entries.set_rows(chunks[at].first_record, part.row_of_line);
    std::vector<std::int32_t> columns(part.group_of_line.size() * width);
    auto column = columns.begin();
    for (const std::int32_t group : part.group_of_line) {
      for (std::int32_t value = 0; value < width; ++value) {
        *column++ = group_numbers[group] * width + value;
      }
    }
    layout.entries.set_columns(chunks[at].first_record * width, columns);
  };
  read_pieces(
      context, std::ssize(chunks),
      [&](std::int64_t at) { parts[at] = parse_chunk(layout, chunks[at], times); }, collect);
  layout.record_of_group = std::move(groups.first_records);
  return rows.index.labels();
}

}  // namespace gapless

// From the times of a long file's lines to the rows of its table.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/long_lines.hpp"
#include "io/time_column.hpp"
#include "io/time_rows.hpp"
#include "table/half_steps.hpp"
#include "table/label_index.hpp"
#include "table/time_buckets.hpp"

namespace gapless {
namespace {

/// The first lines of a chunk, as a chunk.
CsvChunk start_of(const CsvChunk& chunk, const Dialect& dialect, std::int64_t lines) {
  RecordCursor cursor(chunk.text, dialect);
  for (; lines > 0 && !cursor.done(); --lines) cursor.next();
  return {.text = {chunk.text.data(), cursor.position()}};
}

std::vector<std::int32_t> groups_in(const LongLayout& layout, const CsvChunk& chunk) {
  const auto width = static_cast<std::int32_t>(layout.values_per_line());
  std::vector<std::int32_t> columns =
      layout.entries.columns(chunk.first_record * width, chunk.records * width);
  for (std::int64_t at = 0; width > 1 && at < chunk.records; ++at) {
    columns[at] = columns[at * width] / width;
  }
  columns.resize(chunk.records);
  return columns;
}

/// Calls `visit(line, group, time)` in the order of the file.
template <class Visit>
void for_each_time(const Context& context, const LongLayout& layout, const LineTimes& lines,
                   const Visit& visit) {
  for (const CsvChunk& chunk : layout.chunks) {
    const std::vector<double> times = lines.times.read(chunk.first_record, chunk.records);
    const std::vector<std::int32_t> groups = groups_in(layout, chunk);
    for (std::int64_t at = 0; at < chunk.records; ++at) {
      visit(chunk.first_record + at, groups[at], times[at]);
    }
    check_stop(context);
  }
}

/// The times of a few groups, which show their schedule even if each is polled at its own moment.
class Schedules {
 public:
  explicit Schedules(std::int64_t groups)
      : polls_(std::min(groups, most_groups)), place_of_group_(groups, -1) {
    for (std::int64_t place = 0; place < std::ssize(polls_); ++place) {
      place_of_group_[place * groups / std::ssize(polls_)] = static_cast<std::int8_t>(place);
    }
  }

  void add(std::int32_t group, double time) {
    if (place_of_group_[group] >= 0) polls_[place_of_group_[group]].push_back(time);
  }

  std::span<const std::vector<double>> finish() {
    for (std::vector<double>& times : polls_) {
      if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
      times.erase(std::unique(times.begin(), times.end()), times.end());
    }
    return polls_;
  }

 private:
  static constexpr std::int64_t most_groups = 32;

  std::vector<std::vector<double>> polls_;
  std::vector<std::int8_t> place_of_group_;
};

void settle_repeated_hours(const Context& context, const LongLayout& layout, LineTimes& lines,
                           const TimeNotation::LabelAt& label_of, const ReadOptions& options,
                           Reading& reading) {
  RepeatedHours hours(lines.notation);
  if (!hours.is_needed()) return;
  for_each_time(context, layout, lines,
                [&](std::int64_t, std::int32_t group, double time) { hours.follow(group, time); });
  const bool merges = options.duplicates != Duplicates::error;
  for (const auto& moved :
       settle_hours(layout.file.input(), hours, label_of, merges, reading.warnings)) {
    lines.times.write(moved.number, {&moved.time, 1});
  }
}

template <class RowOf>
void set_rows(const Context& context, LongLayout& layout, const LineTimes& lines,
              const RowOf& row_of) {
  const std::int64_t width = layout.values_per_line();
  parallel_for(thread_count(context), std::ssize(layout.chunks), [&](std::int64_t index) {
    const CsvChunk& chunk = layout.chunks[index];
    const std::vector<double> times = lines.times.read(chunk.first_record, chunk.records);
    std::vector<std::int32_t> rows(chunk.records * width);
    const std::vector<std::int32_t> groups = groups_in(layout, chunk);
    for (std::int64_t at = 0; at < chunk.records; ++at) {
      std::fill_n(&rows[at * width], width,
                  static_cast<std::int32_t>(row_of(groups[at], times[at])));
    }
    layout.entries.set_rows(chunk.first_record * width, rows);
  });
}

}  // namespace

TimeNotation guess_long_notation(const LongLayout& layout, const TimeOptions& options,
                                 std::vector<std::string>& warnings) {
  constexpr std::int64_t most_lines = 1 << 17;
  const CsvFile& file = layout.file;
  const std::int64_t lines_per_chunk =
      layout.lines() <= most_lines ? INT64_MAX : 16 + most_lines / std::ssize(layout.chunks);
  std::vector<TimeLabel> labels;
  LabelIndex seen;
  std::vector<std::string_view> fields;
  const auto take = [&](std::int64_t /*number*/, std::string_view record) {
    file.split(record, fields);
    const TimeLabel label = time_label_in(fields, layout.roles);
    const std::int32_t number =
        label.time_of_day.empty() ? seen.add(label.text) : seen.add(label.joined());
    if (number == std::ssize(labels)) labels.push_back(label);
  };
  for (const CsvChunk& chunk : layout.chunks) {
    file.for_each_record(start_of(chunk, file.dialect(), lines_per_chunk), take);
  }
  // The chunks may all start with comments.
  for (auto chunk = layout.chunks.begin(); labels.empty(); ++chunk)
    file.for_each_record(*chunk, take);
  const auto notation =
      guess_notation(file.input(), labels, true, options, warnings, file.dialect().decimal_mark);
  if (notation) return *notation;
  file.input().reject(labels.front().text.data(),
                      unknown_time(labels.front().text) +
                          ". If these are plain labels, name their column with --row");
}

void place_in_time(const Context& context, LongLayout& layout, LineTimes& lines,
                   const ReadOptions& options, const Allowance& allowance, Reading& reading) {
  const CsvFile& file = layout.file;
  const Input& input = file.input();
  Trail trail(input);
  const auto label_of_line = [&](std::size_t number) {
    const auto line = static_cast<std::int64_t>(number);
    const std::string_view text = layout.chunk_of(line).text;
    const std::string_view start = trail(text.substr(lines.starts.read(line, 1).front(), 1));
    const std::string_view record = RecordCursor(start, text.end(), file.dialect()).next();
    return time_label_in(split_record(record, file.dialect().delimiter), layout.roles);
  };
  settle_repeated_hours(context, layout, lines, label_of_line, options, reading);

  // More times than may become rows must be moved onto a grid, so not all of them are needed.
  constexpr std::int64_t cells_always_allowed = std::int64_t{1} << 26;
  constexpr std::int64_t most_cells_per_value = 32;
  const std::int64_t groups = std::ssize(layout.record_of_group);
  const std::int64_t series = groups * layout.values_per_line();
  const std::int64_t most_rows =
      std::max(cells_always_allowed, most_cells_per_value * layout.entries.size()) / series;
  TimeBuckets buckets(most_rows);
  Schedules schedules(groups);
  double last = NAN;
  for_each_time(context, layout, lines, [&](std::int64_t line, std::int32_t group, double time) {
    if (time != last) buckets.add({last = time, line});
    schedules.add(group, time);
    if (line % lines_per_piece == 0) {
      allowance.require_index(input, Allowance::label_bytes * (buckets.size() + series));
    }
  });

  const std::vector<TimeBuckets::Sample> samples = buckets.finish();
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(), &TimeBuckets::Sample::time);
  const TimeColumn column{
      .times = times,
      .label_of = [&](std::size_t at) { return label_of_line(samples[at].line); },
      .notation = lines.notation,
      .series = series,
      .step = options.step,
      .adds_skipped_steps = true,
      .polls_of_series = schedules.finish(),
      .samples = layout.entries.size()};
  const std::vector<std::int64_t> row_of_sample = arrange_rows(input, column, reading);
  const std::int64_t rows = std::ssize(reading.table.row_labels);
  const bool lacks_rows = buckets.is_thinned() && !reading.step;
  if (rows > most_rows || lacks_rows) {
    input.reject(fmt::format(
        "{} lines would become {}{} steps of {} series, nearly all holes; give a longer --step, or "
        "read it as a sparse matrix with --row",
        layout.lines(), lacks_rows ? "more than " : "", lacks_rows ? most_rows : rows, series));
  }
  if (!reading.table.time) return;
  const std::vector<double>& time_of_row = reading.table.time->times;
  const auto nearest = [&](double time) {
    return buckets.row_of(time, row_of_sample, time_of_row);
  };
  HalfSteps halves(groups, time_of_row, reading.step.value_or(0));
  set_rows(context, layout, lines, [&](std::int32_t group, double time) {
    const std::int64_t row = nearest(time);
    if (reading.step) halves.note(group, time, row);
    return row;
  });
  if (halves.has_any()) {
    set_rows(context, layout, lines, [&](std::int32_t group, double time) {
      return halves.settled(group, time, nearest(time));
    });
  }
  layout.is_regridded = reading.step.has_value();
}

}  // namespace gapless

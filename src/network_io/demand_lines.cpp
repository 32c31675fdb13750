#include "network_io/demand_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "io/reading.hpp"
#include "io/time_column.hpp"

namespace gapless {
namespace {

ZonePair unpacked(std::int64_t pair) {
  return {static_cast<std::int32_t>(pair >> 32), static_cast<std::int32_t>(pair)};
}

/// Whether most times follow the one before far sooner than the average does.
bool come_in_bursts(const std::vector<double>& times) {
  std::vector<double> gaps(times.size());
  std::adjacent_difference(times.begin(), times.end(), gaps.begin());
  const double mean = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  const auto brief =
      std::count_if(gaps.begin() + 1, gaps.end(), [&](double gap) { return 3 * gap < mean; });
  return 2 * brief >= std::ssize(gaps);
}

/// A list of counts leaves out its zeros. But where most cells have a line, or each poll is spread
/// over several times, the absent ones are rather holes.
std::optional<std::string> doubt_about(const SparseMatrix& cells,
                                       const std::optional<TimeAxis>& time) {
  const std::int64_t present = std::ssize(cells.values);
  const std::int64_t absent = cells.rows * cells.columns - present;
  if (!time || absent == 0) return std::nullopt;
  if (absent < present) {
    return fmt::format(
        "some pairs have no line at some times ({} in all), and carry nothing then; if those are "
        "holes, `gapless fill` fills them",
        absent);
  }
  if (!come_in_bursts(time->times)) return std::nullopt;
  return "the times are uneven, and each is a step that holds only some of the pairs; if they are "
         "polls, `gapless fill --step` puts them on one grid";
}

}  // namespace

LineCounter::LineCounter(const Input& input)
    : at_(input.bytes().data()),
      newline_(input.bytes().find('\n') == std::string_view::npos ? '\r' : '\n') {}

std::int64_t LineCounter::operator()(const char* place) {
  line_ += std::count(std::exchange(at_, place), place, newline_);
  return line_;
}

void reject_negative_demand(const Input& input, const char* place, double value) {
  input.reject(place, fmt::format("the demand {} is negative; correct it, or leave it empty if it "
                                  "stands for a hole",
                                  value));
}

std::int32_t DemandLines::zone(std::string_view id, const char* place) {
  const std::int32_t number = zones_.add(id);
  file_.zone_lines.resize(zones_.size());
  std::vector<std::int64_t>& lines = file_.zone_lines[number];
  const std::int64_t line = line_of_(place);
  if (lines.empty() || lines.back() != line) lines.push_back(line);
  return number;
}

void DemandLines::add(std::int32_t step, ZonePair zones, double value, const char* place) {
  if (value < 0) reject_negative_demand(input_, place, value);
  entries_.push_back({step, std::int64_t{zones.source} << 32 | zones.target, value, place});
}

void DemandLines::part_repeated_hours(const TimeNotation& notation, std::vector<TimeLabel>& labels,
                                      std::vector<double>& times,
                                      std::vector<std::string>& warnings) {
  RepeatedHours hours(notation);
  if (!hours.is_needed()) return;
  std::unordered_map<std::int64_t, std::int32_t> series;
  for (const Entry& entry : entries_) {
    const auto next = static_cast<std::int32_t>(series.size());
    hours.follow(series.try_emplace(entry.pair, next).first->second, times[entry.row]);
  }
  const auto label_of = [&](std::size_t at) { return labels[entries_[at].row]; };
  for (const auto [line, time] : settle_hours(input_, hours, label_of, true, warnings)) {
    labels.push_back(label_of(line));
    entries_[line].row = std::ssize(times);
    times.push_back(time);
  }
}

double DemandLines::merge(std::span<const Entry> entries, std::optional<Duplicates> duplicates) {
  const Entry* last = nullptr;
  double sum = 0;
  double known = 0;
  for (const Entry& entry : entries) {
    if (std::isnan(entry.value)) continue;
    if (last && duplicates == Duplicates::error && entry.value != last->value) {
      const auto [source, target] = unpacked(entry.pair);
      reject_clash(input_, last->place, entry.place,
                   excerpt(zones_.labels()[source] + "->" + zones_.labels()[target]));
    }
    if (last && !duplicates && repeats_++ == 0) {
      file_.warnings.push_back(fmt::format("{}: repeats the pair of line {}",
                                           input_.locate(entry.place),
                                           input_.line_of(last->place)));
    }
    last = &entry;
    sum += entry.value;
    known += 1;
  }
  if (!last) return hole<>;
  if (duplicates == Duplicates::mean) return sum / known;
  return duplicates.value_or(Duplicates::sum) == Duplicates::sum ? sum : last->value;
}

DemandFile DemandLines::finish(Table table, std::span<const std::int64_t> row_of_step,
                               std::optional<Duplicates> duplicates) {
  if (entries_.empty()) input_.reject("lists no demand");
  std::vector<std::int64_t> pairs;
  pairs.reserve(entries_.size());
  for (Entry& entry : entries_) {
    entry.row = row_of_step[entry.row];
    pairs.push_back(entry.pair);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  std::ranges::sort(entries_, {},
                    [](const Entry& each) { return std::tuple(each.row, each.pair, each.place); });

  SparseMatrix cells{entries_.back().row + 1, std::ssize(pairs)};
  cells.row_starts.resize(cells.rows + 1);
  for (auto first = entries_.begin(); first != entries_.end();) {
    const auto end = std::find_if(first, entries_.end(), [&](const Entry& each) {
      return each.row != first->row || each.pair != first->pair;
    });
    ++cells.row_starts[first->row + 1];
    cells.column_indices.push_back(
        static_cast<std::int32_t>(std::ranges::lower_bound(pairs, first->pair) - pairs.begin()));
    cells.values.push_back(merge({first, end}, duplicates));
    first = end;
  }
  std::partial_sum(cells.row_starts.begin(), cells.row_starts.end(), cells.row_starts.begin());
  if (repeats_ > 0) {
    file_.warnings.back() += fmt::format(
        "; repeats ({} in all) are added up, unless --duplicates says otherwise", repeats_);
  }

  if (const auto doubt = doubt_about(cells, table.time)) {
    file_.warnings.push_back(input_.name() + ": " + *doubt);
  }

  table.values = std::move(cells);
  file_.demand = {zones_.labels(), {}, std::move(table)};
  for (const std::int64_t pair : pairs) file_.demand.pairs.push_back(unpacked(pair));
  return std::move(file_);
}

DemandFile DemandLines::finish(std::optional<Duplicates> duplicates) {
  return finish({}, std::array<std::int64_t, 1>{}, duplicates);
}

}  // namespace gapless

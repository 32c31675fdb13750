#include "complete/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "core/order_statistics.hpp"
#include "core/parallel.hpp"
#include "survey/holes.hpp"

namespace gapless {
namespace {

// What is usual for the table counts for this many of a row's or column's own values.
constexpr double prior_count = 2;

struct Departures {
  double centre = 0;
  double sum = 0;
  double count = 0;
  double extent = 0;  ///< The largest size of a value.
};

std::vector<Departures> departures_in_time(const Job& job, const KnownCells& known) {
  std::vector<Departures> columns(known.columns());
  TimeSeries(job.context, known).for_each([&](std::int64_t column, Series series) {
    if (series.empty()) return;
    Moments values;
    double sum = 0;
    double previous = series.front().value;
    for (const Sample& sample : series) {
      values.add(sample.value);
      sum += std::abs(sample.value - previous);
      previous = sample.value;
    }
    columns[column] = {values.mean(), sum, static_cast<double>(values.count() - 1),
                       std::max(values.max(), -values.min())};
  });
  return columns;
}

/// From the profile, less the hidden cells, so that the table need not be read again.
std::vector<Departures> departures_from_means(const Job& job, const KnownCells& known) {
  std::vector<Moments> hidden(known.columns());
  for (const Cell& cell : known.hidden()) {
    hidden[cell.column].add(value_at(job.table.values, cell.row, cell.column));
  }
  std::vector<Departures> columns(known.columns());
  for (std::int64_t column = 0; column < known.columns(); ++column) {
    const Moments& all = job.profile.columns[column];
    const Moments& part = hidden[column];
    if (all.count() == 0) continue;
    const auto count = static_cast<double>(all.count() - part.count());
    const double shift = part.count() > 0 ? all.mean() - part.mean() : 0;
    const double odds = static_cast<double>(part.count()) / count;
    const double scatter =
        all.scatter() - part.scatter() - odds * static_cast<double>(all.count()) * shift * shift;
    columns[column] = {all.mean() + odds * shift, std::sqrt(std::max(0.0, scatter) * (count - 1)),
                       count - 1, std::max(all.max(), -all.min())};
  }
  return columns;
}

}  // namespace

std::vector<ColumnNoise> column_noises(const Job& job, const KnownCells& known) {
  const std::vector<Departures> columns =
      job.table.time ? departures_in_time(job, known) : departures_from_means(job, known);
  std::vector<double> sizes;
  for (const Departures& column : columns) {
    if (column.sum > 0) sizes.push_back(column.sum / column.count);
  }
  const double usual = sizes.empty() ? 0 : upper_median(sizes);

  std::vector<ColumnNoise> noises;
  noises.reserve(columns.size());
  for (const Departures& column : columns) {
    // The other columns may be in a far larger unit.
    const double prior = std::min(usual, column.extent);
    noises.push_back(
        {column.centre, (column.sum + prior_count * prior) / (column.count + prior_count)});
  }
  return noises;
}

Surroundings::Surroundings(const Job& job, const KnownCells& known,
                           std::span<const ColumnNoise> noises, std::span<const Sample> earlier)
    : job_(job),
      known_(known),
      series_(job.context, known, earlier),
      row_counts_(known.rows()),
      row_unrests_(known.rows()) {
  // One wild cell must not speak for its whole row.
  constexpr double most_unrest = 20;
  const auto read_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      double count = 0;
      double unrest = 0;
      known.for_row(row, [&](std::int64_t column, double value) {
        const ColumnNoise& noise = noises[column];
        if (!(noise.size > 0)) return;
        ++count;
        unrest += std::min(most_unrest, std::abs(value - noise.centre) / noise.size);
      });
      row_counts_[row] = static_cast<float>(count);
      row_unrests_[row] = static_cast<float>((unrest + prior_count) / (count + prior_count));
    }
  };
  parallel_ranges(thread_count(job.context), known.rows(), known.rows_per_task(), read_rows);
}

Surrounding Surroundings::in_row(std::int64_t row) const {
  return {row_counts_[row], row_unrests_[row]};
}

Surrounding Surroundings::in_gap(std::int64_t row, const Gap& gap) const {
  const auto nearness = [&](const Sample& end) {
    const double step = job_.limits.step > 0 ? job_.limits.step : 1;
    return end.exists() ? step / std::abs(series_.times()[row] - end.time) : 0;
  };
  constexpr double farthest = 1e5;
  Surrounding found = in_row(row);
  found.distance = std::min(farthest, 1 / (nearness(gap.before) + nearness(gap.after)));
  found.jump = std::abs(gap.after.value - gap.before.value);
  return found;
}

std::vector<Surrounding> Surroundings::of_holes(std::span<const Cell> holes) const {
  std::vector<Surrounding> found(holes.size());
  if (job_.table.time) {
    series_.for_gaps_around(holes, [&](std::int64_t index, const Gap& gap) {
      found[index] = in_gap(holes[index].row, gap);
    });
  } else {
    std::ranges::transform(holes, found.begin(), [&](const Cell& at) { return in_row(at.row); });
  }
  return found;
}

void Surroundings::for_all_holes(
    const std::function<void(const Cell&, const Surrounding&)>& visit) const {
  if (job_.table.time) {
    return series_.for_each([&](std::int64_t column, Series series) {
      for (std::int64_t index = 0; index <= std::ssize(series); ++index) {
        const Gap gap = gap_before(series, index, known_.rows());
        for (std::int64_t row = gap.rows.begin; row < gap.rows.end; ++row) {
          visit({row, column}, in_gap(row, gap));
        }
      }
    });
  }
  for_each_hole(job_.context, job_.table, [&](const Cell& cell) { visit(cell, in_row(cell.row)); });
}

}  // namespace gapless

// Each series is a level, times a mix of shared daily cycles, times noise that drifts.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "generate/examples.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

constexpr double step_seconds = 300;
constexpr std::int64_t steps_per_day = 288;
constexpr std::int64_t outage_steps = 24;

/// Cycles that peak at different hours, vary from hour to hour and are lower at weekends.
DenseMatrix<double> daily_cycles(const Context& context, const Recipe& recipe) {
  DenseMatrix<double> cycles =
      gaussian_factor(random_for(context, Draw::left), recipe.rows, recipe.rank, 0.04);
  for (int cycle = 0; cycle < recipe.rank; ++cycle) {
    double drift = 0;
    for (std::int64_t row = 0; row < recipe.rows; ++row) {
      drift = 0.95 * drift + cycles(row, cycle);
      const double day = static_cast<double>(row) / steps_per_day;
      const double peak = 0.45 + 0.45 * cycle / recipe.rank;
      const double weekend = row / steps_per_day % 7 >= 5 ? 0.7 : 1;
      cycles(row, cycle) =
          weekend * std::exp(0.8 * std::cos(2 * std::numbers::pi * (day - peak)) + drift);
    }
  }
  return cycles;
}

Table labelled_table(const Recipe& recipe) {
  Table table;
  TimeAxis axis{.is_clock = true};
  for (std::int64_t row = 0; row < recipe.rows; ++row) {
    axis.times.push_back(first_monday_of_2024 + step_seconds * static_cast<double>(row));
    table.row_labels.push_back(format_timestamp(axis.times.back()));
  }
  table.time = std::move(axis);
  std::int64_t routers = 2;
  while (routers * (routers - 1) < recipe.columns) ++routers;
  for (std::int64_t column = 0; column < recipe.columns; ++column) {
    const std::int64_t source = column / (routers - 1);
    const std::int64_t other = column % (routers - 1);
    table.column_labels.push_back("r" + std::to_string(source + 1) + "->r" +
                                  std::to_string(other + (other < source ? 1 : 2)));
  }
  return table;
}

template <class T>
DenseMatrix<T> true_traffic(const Context& context, const Recipe& recipe) {
  const DenseMatrix<double> cycles = daily_cycles(context, recipe);
  DenseMatrix<double> mixes =
      gaussian_factor(random_for(context, Draw::right), recipe.columns, recipe.rank, 1);
  for (double& weight : mixes.values) weight = std::exp(weight) / recipe.rank;
  const Random levels = random_for(context, Draw::levels);
  const Random noise = random_for(context, Draw::noise);

  DenseMatrix<T> cells{recipe.rows, recipe.columns, std::vector<T>(recipe.rows * recipe.columns)};
  const auto make_series = [&](std::int64_t column) {
    const double level = 100 * std::exp(levels.normal(column));
    double drift = 0;
    for (std::int64_t row = 0; row < recipe.rows; ++row) {
      double mix = 0;
      for (int cycle = 0; cycle < recipe.rank; ++cycle) {
        mix += mixes(column, cycle) * cycles(row, cycle);
      }
      drift = 0.6 * drift + 0.8 * recipe.noise * noise.normal(row * recipe.columns + column);
      cells(row, column) = static_cast<T>(std::round(100 * level * mix * std::exp(drift)) / 100);
    }
  };
  parallel_ranges(thread_count(context), recipe.columns, 16, [&](auto begin, auto end) {
    for (std::int64_t column = begin; column < end; ++column) make_series(column);
  });
  return cells;
}

/// Rises and drops of 3 to 12 steps in one series. Every tenth is a drop of two steps in all.
template <class T>
void add_events(const Context& context, const Recipe& recipe, DenseMatrix<T>& cells) {
  const Random random = random_for(context, Draw::events);
  for (std::int64_t event = 0; event < recipe.events; ++event) {
    const auto pick = [&](int draw, std::int64_t count) {
      return static_cast<std::int64_t>(random.bits(4 * event + draw) % count);
    };
    const bool strikes_all = event % 10 == 9;
    const std::int64_t first = pick(0, cells.rows);
    const std::int64_t end = std::min(first + (strikes_all ? 2 : 3 + pick(1, 10)), cells.rows);
    const std::int64_t left = strikes_all ? 0 : pick(2, cells.columns);
    const double factor = strikes_all || pick(3, 3) == 0 ? 0.1 : 2.5;
    for (std::int64_t row = first; row < end; ++row) {
      for (std::int64_t column = left; column < (strikes_all ? cells.columns : left + 1);
           ++column) {
        cells(row, column) = static_cast<T>(std::round(100 * factor * cells(row, column)) / 100);
      }
    }
  }
}

/// The counters start near their top, so that many wrap.
template <class T>
void count_up(DenseMatrix<T>& cells) {
  for (std::int64_t column = 0; column < cells.columns; ++column) {
    double count = 0x1p32 - 1e6 * static_cast<double>(1 + column % 100);
    for (std::int64_t row = 0; row < cells.rows; ++row) {
      count = std::fmod(count + std::round(step_seconds * cells(row, column)), 0x1p32);
      cells(row, column) = static_cast<T>(count);
    }
  }
}

/// Half of the holes are single lost polls, and half are outages of two hours.
template <class T>
void lose_polls(const Context& context, const Recipe& recipe, DenseMatrix<T>& cells) {
  const Random holes = random_for(context, Draw::holes);
  const Random outages = random_for(context, Draw::outages);
  const double survives = std::sqrt(recipe.known);
  parallel_for(thread_count(context), cells.rows, [&](std::int64_t row) {
    for (std::int64_t column = 0; column < cells.columns; ++column) {
      const std::int64_t stretch = (row + 7 * column % outage_steps) / outage_steps;
      if (std::max(holes.uniform(row * cells.columns + column),
                   outages.uniform(stretch * cells.columns + column)) >= survives) {
        cells(row, column) = hole<T>;
      }
    }
  });
}

}  // namespace

template <class T>
Generated traffic_example(const Context& context, const Recipe& recipe) {
  report_progress(context, "generating", 0);
  DenseMatrix<T> cells = true_traffic<T>(context, recipe);
  report_progress(context, "generating", 0.8);
  Generated generated{labelled_table(recipe)};
  if (recipe.with_truth) generated.truth.emplace(generated.table).values = cells;
  add_events(context, recipe, cells);
  if (recipe.counts_up) count_up(cells);
  lose_polls(context, recipe, cells);
  generated.table.values = std::move(cells);
  return generated;
}

template Generated traffic_example<float>(const Context&, const Recipe&);
template Generated traffic_example<double>(const Context&, const Recipe&);

}  // namespace gapless

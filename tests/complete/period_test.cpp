// Finding the grid and the period of a table.
#include <gtest/gtest.h>

#include "gapless/inspect.hpp"
#include "survey/step_grid.hpp"
#include "tables.hpp"

namespace gapless::testing {
namespace {

constexpr double new_year = 1'704'067'200;

std::int64_t period_of(const Table& table) {
  return inspect(on_cpu(), table).time.value_or(TimeInspection{}).period;
}

TimeAxis clock_axis(std::int64_t rows, double step) {
  TimeAxis axis{.is_clock = true};
  for (std::int64_t row = 0; row < rows; ++row) axis.times.push_back(new_year + step * row);
  return axis;
}

TEST(Period, IsFoundFromTheDataAlone) {
  for (const int period : {2, 7, 24, 108, 365}) {
    const Dense truth = cycles(std::max(300, 6 * period), 5, period);
    EXPECT_EQ(period_of(in_time(with_holes(truth, 0.5))), period);
  }
}

TEST(Period, ShowsThroughATrendAndSpikes) {
  const Dense waves = cycles(1000, 1, 50);
  const Dense cells = tabulate(1000, 1, [&](std::int64_t row, std::int64_t /*column*/) {
    return waves(row, 0) + 0.05 * row + (row % 137 == 0 ? 1e4 : 0);
  });
  EXPECT_EQ(period_of(in_time(cells)), 50);
}

TEST(Period, IsNotMadeUp) {
  for (const std::int64_t columns : {1, 3, 40}) {
    EXPECT_EQ(period_of(in_time(random_walks(1500, columns))), 0) << columns;
    EXPECT_EQ(period_of(in_time(low_rank(1500, columns, 2))), 0) << columns;
  }
  EXPECT_EQ(period_of({.values = low_rank(600, 9, 9), .time = clock_axis(600, 3600)}), 0);
  EXPECT_EQ(period_of(in_time(tabulate(99, 2, [](auto, auto) { return 1; }))), 0);
}

TEST(Period, IsTheDayWhereAClockShowsOne) {
  EXPECT_EQ(period_of({.values = cycles(192, 6, 96), .time = clock_axis(192, 900)}), 96);
  EXPECT_EQ(period_of({.values = cycles(960, 6, 48), .time = clock_axis(960, 900)}), 96);
  EXPECT_EQ(period_of({.values = cycles(960, 6, 37), .time = clock_axis(960, 900)}), 37);
  EXPECT_EQ(period_of({.values = cycles(200, 6, 7), .time = clock_axis(200, 86'400)}), 7);
}

TEST(StepGrid, SkippedTimesBecomeSteps) {
  EXPECT_EQ(lay_out(ticks_of({{10, 20, 30, 60, 70}}), 0).step_of_row,
            (std::vector<std::int64_t>{0, 1, 2, 5, 6}));
}

TEST(StepGrid, JitterDoesNotDrift) {
  TimeAxis axis = clock_axis(5000, 300);
  const Random random(1, 1);
  for (std::size_t row = 0; row < 5000; ++row) axis.times[row] += 20 * random.uniform(row);
  EXPECT_EQ(lay_out(ticks_of(axis), 288).steps(), 5000);
}

TEST(StepGrid, StrayDatesAddLittleAndKeepThePhase) {
  TimeAxis axis = clock_axis(500, 3600);
  axis.times.front() = 0;
  axis.times.back() += 75 * 365 * 86'400.0;
  const StepGrid grid = lay_out(ticks_of(axis), 24);
  EXPECT_LT(grid.steps(), 620);
  EXPECT_EQ(grid.anchor_row, 498);
  EXPECT_EQ(grid.step_of_row[499] % 24, 499 % 24);
}

TEST(StepGrid, EventsAtRandomTimesJustFollowEachOther) {
  TimeAxis axis{{0}};
  const Random random(2, 2);
  for (int row = 1; row < 400; ++row) {
    axis.times.push_back(axis.times.back() - std::log(1 - random.uniform(row)));
  }
  const Ticks ticks = ticks_of(axis);
  EXPECT_EQ(ticks.step, 0);
  EXPECT_EQ(lay_out(ticks, 0).steps(), 400);
}

}  // namespace
}  // namespace gapless::testing

#include <gtest/gtest.h>

#include "tables.hpp"

namespace gapless::testing {
namespace {

/// Means over some holes.
struct Band {
  double coverage = 0;
  double below = 0;
  double above = 0;

  [[nodiscard]] double width() const { return below + above; }
};

template <class Counts>
Band band_of(const Dense& truth, const Table& table, const FilledTable& result,
             const Counts& counts) {
  const Intervals intervals = result.intervals.value_or(Intervals{});
  Band sum;
  double holes = 0;
  for_each_known(truth, [&](std::int64_t row, std::int64_t column, double wanted) {
    if (!std::isnan(value_at(table.values, row, column)) || !counts(row, column)) return;
    const double value = value_at(result.values, row, column);
    const double lower = value_at(intervals.lower, row, column);
    const double upper = value_at(intervals.upper, row, column);
    ASSERT_TRUE(lower <= value && value <= upper);
    sum.coverage += lower <= wanted && wanted <= upper ? 1 : 0;
    sum.below += value - lower;
    sum.above += upper - value;
    ++holes;
  });
  return {sum.coverage / holes, sum.below / holes, sum.above / holes};
}

Band band_of(const Dense& truth, const Table& table, const FilledTable& result) {
  return band_of(truth, table, result, [](auto, auto) { return true; });
}

FillOptions options_for(Method method, double level = 0.9) {
  return {.method = method, .effort = Effort::fast, .level = level};
}

TEST(Intervals, HoldTheirLevelForEveryMethod) {
  const Dense truth = cycles(1440, 20, 24);
  const Table table = in_time(with_holes(truth, 0.3, 3));
  for (const Method method : {Method::automatic, Method::interpolate, Method::als, Method::seasonal,
                              Method::tensor, Method::gaussian}) {
    const FilledTable result = fill(on_cpu(), options_for(method), table);
    EXPECT_NEAR(band_of(truth, table, result).coverage, 0.9, 0.03) << static_cast<int>(method);
    const std::vector<Coverage> tested = result.summary.holdout.value_or(Holdout{}).coverage;
    EXPECT_FALSE(tested.empty());
    for (const Coverage& level : tested) EXPECT_NEAR(level.achieved, level.promised, 0.03);
  }
}

TEST(Intervals, ComeAtAnyLevelFromAModelMadeWithoutOne) {
  const Dense truth = cycles(1440, 20, 24);
  const Dense given = with_holes(truth, 0.3);
  const Table later = in_time(rows_of(given, 960, 1440), 960);
  for (const Method method : {Method::automatic, Method::interpolate, Method::als}) {
    const FilledTable first =
        fill(on_cpu(), {.method = method, .effort = Effort::fast}, in_time(rows_of(given, 0, 960)));
    EXPECT_FALSE(first.intervals);
    for (const double level : {0.5, 0.83, 0.9999}) {
      const FilledTable result = predict(on_cpu(), first.model, later, level);
      EXPECT_NEAR(band_of(rows_of(truth, 960, 1440), later, result).coverage, level, 0.05);
    }
  }
}

TEST(Intervals, AreWiderDeepInLongGaps) {
  const Dense truth = random_walks(3000, 12);
  const Table table = in_time(with_holes(truth, 0.15, 20));
  for (const Method method : {Method::interpolate, Method::gaussian}) {
    const FilledTable result = fill(on_cpu(), options_for(method), table);
    const Band edge = band_of(truth, table, result, [](auto row, auto) { return row % 20 == 0; });
    const Band deep = band_of(truth, table, result, [](auto row, auto) { return row % 20 == 10; });
    EXPECT_GT(deep.width(), 1.4 * edge.width());
  }
}

TEST(Intervals, AreWiderOnNoisyColumns) {
  const Dense signal = low_rank(1500, 20, 2);
  const Random random(4, 4);
  const Dense truth = tabulate(1500, 20, [&](std::int64_t row, std::int64_t column) {
    return signal(row, column) + (column < 4 ? 0.6 : 0.05) * random.normal(row * 20 + column);
  });
  const Table table{with_holes(truth, 0.2)};
  const FilledTable result = fill(on_cpu(), options_for(Method::als), table);
  const Band noisy = band_of(truth, table, result, [](auto, auto column) { return column < 4; });
  const Band quiet = band_of(truth, table, result, [](auto, auto column) { return column >= 4; });
  EXPECT_GT(noisy.width(), 2.5 * quiet.width());
  EXPECT_NEAR(noisy.coverage, 0.9, 0.06);
}

TEST(Intervals, LeanTowardsBurstsAndNeverGoBelowZero) {
  const Random random(8, 8);
  const Dense truth = tabulate(1000, 10, [&](std::int64_t row, std::int64_t column) {
    return std::max(0.0, std::exp(2 * random.normal(row * 10 + column)) - 3);
  });
  for (const Table& table : {in_time(with_holes(truth, 0.3)), Table{with_holes(truth, 0.3)}}) {
    const FilledTable result = fill(on_cpu(), options_for(Method::automatic), table);
    const Band band = band_of(truth, table, result);
    EXPECT_GT(band.above, 2 * band.below);
    EXPECT_GT(band.coverage, 0.86);
    for_each_known(result.intervals.value_or(Intervals{}).lower,
                   [](auto, auto, double lower) { ASSERT_GE(lower, 0); });
  }
}

TEST(Intervals, AreTheSameForWantedCells) {
  const Dense given = with_holes(cycles(240, 6, 24), 0.3, 2);
  std::vector<Cell> wanted(given.rows);
  for (std::int64_t row = 0; row < given.rows; ++row) wanted[row] = {row, row % 6};
  for (const Table& table : {in_time(given), Table{as_sparse(given)}}) {
    const FillOptions options = options_for(Method::automatic);
    const Intervals whole = fill(on_cpu(), options, table).intervals.value_or(Intervals{});
    const FilledCells some = fill(on_cpu(), options, table, wanted);
    for (const auto [row, column] : wanted) {
      if (some.answers[row].status == CellStatus::fallback) continue;
      ASSERT_NEAR(some.answers[row].lower, value_at(whole.lower, row, column), 1e-3);
      ASSERT_NEAR(some.answers[row].upper, value_at(whole.upper, row, column), 1e-3);
    }
  }
}

TEST(Intervals, AreLeftOutWhereNothingCanCalibrateThem) {
  const Table table = in_time(Dense{2, 1, {1, hole<>}});
  const FilledTable result = fill(on_cpu(), {.level = 0.9}, table);
  EXPECT_TRUE(warns(result.summary, "no intervals"));
  EXPECT_TRUE(std::isnan(value_at(result.intervals.value_or(Intervals{}).lower, 1, 0)));
  for (const double level : {0.0, 1.0, hole<>}) {
    EXPECT_EQ(failure_of([&] { fill(on_cpu(), {.level = level}, table); }), ErrorKind::bad_option);
    EXPECT_EQ(failure_of([&] { predict(on_cpu(), result.model, table, level); }),
              ErrorKind::bad_option);
  }
}

}  // namespace
}  // namespace gapless::testing

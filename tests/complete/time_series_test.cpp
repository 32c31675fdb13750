// The methods for time series, as `fill` offers them.
#include <gtest/gtest.h>

#include "gapless/compare.hpp"
#include "tables.hpp"

namespace gapless::testing {
namespace {

class Cycles : public ::testing::Test {
 protected:
  const Dense truth = cycles(480, 8, 24);
  const Dense given = with_holes(truth, 0.3, 6);
};

double error_of(const Dense& wanted, const Table& table, const FillOptions& options = fast) {
  return true_error(wanted, table.values, fill(on_cpu(), options, table).values);
}

template <class Change>
Dense changed(const Dense& cells, const Change& change) {
  return tabulate(cells.rows, cells.columns, [&](std::int64_t row, std::int64_t column) {
    return change(cells(row, column), row, column);
  });
}

TEST_F(Cycles, EveryMethodBeatsInterpolationOnCycles) {
  const Table table = in_time(given);
  const double straight = error_of(truth, table, {.method = Method::interpolate});
  for (const Method method :
       {Method::automatic, Method::seasonal, Method::tensor, Method::gaussian}) {
    const FilledTable result = fill(on_cpu(), {.method = method}, table);
    EXPECT_EQ(result.summary.method, method == Method::automatic ? Method::blend : method);
    EXPECT_EQ(result.summary.period, 24);
    EXPECT_LT(true_error(truth, table.values, result.values), straight / 2);
  }
}

TEST(TimeSeries, AnExactlyLowRankTableStaysNearExact) {
  for (const auto& [rows, columns] : {std::pair{200, 30}, {600, 70}}) {
    const Dense product = low_rank(rows, columns, 3);
    for (const Effort effort : {Effort::fast, Effort::normal}) {
      EXPECT_LT(error_of(product, in_time(with_holes(product, 0.3)), {.effort = effort}), 0.01);
    }
  }
}

TEST(TimeSeries, FastIsNoWorseThanInterpolationAtItsBest) {
  const Dense walks = random_walks(1500, 12);
  const Table table = in_time(with_holes(walks, 0.4));
  EXPECT_LT(error_of(walks, table), 1.01 * error_of(walks, table, {.method = Method::interpolate}));
}

TEST(TimeSeries, TheBlendLosesTiesOnSmallTables) {
  for (std::int64_t columns = 1; columns <= 6; ++columns) {
    const Table table = in_time(with_holes(random_walks(800, columns), 0.2));
    for (const Effort effort : {Effort::fast, Effort::normal}) {
      EXPECT_EQ(fill(on_cpu(), {.effort = effort}, table).summary.method, Method::interpolate);
    }
  }
}

TEST(TimeSeries, TheBlendKeepsANarrowWinOnALargeTable) {
  const Random random(4, 4);
  const Dense noisy = changed(random_walks(4000, 12), [&](double value, auto row, auto column) {
    return value + random.normal(row * 12 + column);
  });
  const FillSummary summary = fill(on_cpu(), fast, in_time(with_holes(noisy, 0.2))).summary;
  const Holdout errors = summary.holdout.value_or(Holdout{});
  EXPECT_EQ(summary.method, Method::blend);
  EXPECT_GT(errors.accuracy.nmae, 0.95 * errors.baseline_accuracy.nmae);
}

TEST(TimeSeries, AShortHistoryFallsBack) {
  const FilledTable result = fill(on_cpu(), {}, in_time(with_holes(random_walks(20, 2), 0.2)));
  EXPECT_NE(result.summary.method, Method::blend);
  EXPECT_EQ(result.summary.unfilled, 0);
}

TEST_F(Cycles, OffsetsSignsAndSizesDoNotMatter) {
  const double plain = error_of(truth, in_time(given));
  for (const std::pair<double, double>& unit :
       {std::pair{1e9, 1.0}, {-1e12, 1.0}, {-15, 1}, {0, -1}, {0, 1e100}, {0, 1e-100}}) {
    const auto convert = [&](double value, auto, auto) { return unit.first + unit.second * value; };
    const auto restore = [&](double value, auto, auto) {
      return (value - unit.first) / unit.second;
    };
    const FilledTable result = fill(on_cpu(), fast, in_time(changed(given, convert)));
    EXPECT_LT(true_error(truth, given, changed(std::get<Dense>(result.values), restore)),
              1.4 * plain)
        << unit.first << " + " << unit.second << " x";
  }
}

TEST_F(Cycles, SkippedAndStrayTimesKeepThePhase) {
  const auto step_of = [](std::int64_t row) { return row + (row >= 100 ? 7 : 0) + row / 300 * 5; };
  const Dense kept = tabulate(460, 8, [&](auto row, auto at) { return truth(step_of(row), at); });
  TimeAxis axis;
  for (std::int64_t row = 0; row < 460; ++row) axis.times.push_back(step_of(row));
  axis.times.front() = -24e12;
  const Table table{.values = with_holes(kept, 0.3, 6), .time = axis};
  EXPECT_LT(error_of(kept, table), 1.2 * error_of(truth, in_time(given)));
}

TEST_F(Cycles, SparseInputAndWantedCellsGiveTheSameFills) {
  Table table = in_time(given);
  const FilledTable dense = fill(on_cpu(), fast, table);
  table.values = as_sparse(given);
  std::vector<Cell> wanted(given.rows);
  for (std::int64_t row = 0; row < given.rows; ++row) wanted[row] = {row, row % 8};
  const FilledCells some = fill(on_cpu(), fast, table, wanted);
  for (const auto [row, column] : wanted) {
    ASSERT_EQ(some.answers[row].value, value_at(dense.values, row, column));
  }
}

TEST_F(Cycles, ConstantAndEmptySeriesStaySo) {
  const Dense cells = changed(given, [](double value, auto /*row*/, std::int64_t column) {
    return column == 0 ? hole<> : column == 1 ? 0.1 + 0 * value : value;
  });
  const FilledTable result = fill(on_cpu(), fast, in_time(cells));
  EXPECT_EQ(result.summary.method, Method::blend);
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    ASSERT_TRUE(std::isnan(value_at(result.values, row, 0)));
    ASSERT_EQ(value_at(result.values, row, 1), 0.1);
  }
}

TEST_F(Cycles, ACorruptStepIsKeptAndNamedAndSpoilsNothing) {
  const auto with_step_times = [&](double factor) {
    return in_time(changed(given, [&](double value, std::int64_t row, auto /*column*/) {
      return row == 203 ? factor * value : value;
    }));
  };
  for (const Method method : {Method::automatic, Method::interpolate, Method::als}) {
    const FillOptions options{.method = method, .effort = Effort::fast, .level = 0.9};
    const Table table = with_step_times(1e6);
    const FilledTable result = fill(on_cpu(), options, table);
    const FilledTable clean = fill(on_cpu(), options, with_step_times(hole<>));
    EXPECT_TRUE(warns(result.summary, "time step 204, taken to be corrupt"));
    const Dense expected = changed(std::get<Dense>(table.values), [&](double value, auto... cell) {
      return std::isnan(value) ? value_at(clean.values, cell...) : value;
    });
    EXPECT_EQ(std::get<Dense>(result.values).values, expected.values);
  }
}

TEST_F(Cycles, BurstsAndChangesOfLevelAreNotCorrupt) {
  const auto burst = [](double value, auto row, auto column) {
    return row == 50 + column ? 1e6 : value;
  };
  const auto new_unit = [](double value, auto row, auto) {
    return row > 465 ? 1e6 * value : value;
  };
  for (const Dense& cells : {changed(given, burst), changed(given, new_unit)}) {
    EXPECT_FALSE(warns(fill(on_cpu(), fast, in_time(cells)).summary, "corrupt"));
  }
}

TEST_F(Cycles, MethodsSayWhatTheyLack) {
  const Table walks = in_time(with_holes(random_walks(300, 4), 0.3));
  const auto failure = [](const FillOptions& options, const Table& table) {
    return failure_of([&] { fill(on_cpu(), options, table); });
  };
  EXPECT_EQ(failure({.method = Method::gaussian}, Table{given}), ErrorKind::bad_option);
  EXPECT_EQ(failure({.method = Method::seasonal}, walks), ErrorKind::bad_option);
  EXPECT_EQ(failure({.method = Method::tensor}, walks), ErrorKind::bad_option);
  EXPECT_EQ(failure({.method = Method::tensor, .period_steps = 10}, walks), std::nullopt);
  EXPECT_EQ(failure({.method = Method::gaussian}, walks), std::nullopt);
  for (const double period : {-1.0, 1.0, 7.5, 151.0, 1e300}) {
    EXPECT_EQ(failure({.period_steps = period}, walks), ErrorKind::bad_option) << period;
  }
  EXPECT_EQ(failure({.period_seconds = 60}, walks), ErrorKind::bad_option);
}

TEST(TimeSeries, ThreadsChangeNoByte) {
  const Table table = in_time(with_holes(cycles(1200, 40, 24), 0.3));
  const auto upper_ends = [&](Method method, int threads) {
    const FilledTable result =
        fill({.device = DeviceKind::cpu, .threads = threads},
             {.method = method, .effort = Effort::fast, .level = 0.9}, table);
    return std::get<Dense>(result.intervals.value_or(Intervals{}).upper).values;
  };
  for (const Method method : {Method::automatic, Method::interpolate}) {
    EXPECT_EQ(upper_ends(method, 1), upper_ends(method, 3));
  }
}

TEST_F(Cycles, CompareScoresEveryMethodThatSuits) {
  const Comparison found = compare(on_cpu(), fast, in_time(given));
  ASSERT_EQ(found.scores.size(), 12);
  EXPECT_EQ(found.period, 24);
  EXPECT_EQ(found.scores.front().accuracy.nmae, found.baseline_accuracy.nmae);
  EXPECT_EQ(found.scores.back().used, Method::blend);
  EXPECT_NEAR(found.scores.back().accuracy.nmae / error_of(truth, in_time(given)), 1, 0.2);

  EXPECT_EQ(compare(on_cpu(), fast, in_time(random_walks(300, 4))).scores.size(), 10);
  EXPECT_EQ(compare(on_cpu(), fast, Table{as_sparse(given)}).scores.size(), 8);
  EXPECT_EQ(failure_of([] { compare(on_cpu(), {}, Table{Dense{1, 1, {1}}}); }),
            ErrorKind::bad_input);
}

}  // namespace
}  // namespace gapless::testing

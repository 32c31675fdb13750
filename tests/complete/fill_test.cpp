#include <gtest/gtest.h>

#include "tables.hpp"

namespace gapless::testing {
namespace {

const FillOptions als{.method = Method::als};

TEST(Fill, FindsTheRankOfAnExactProduct) {
  const Dense truth = low_rank(200, 150, 6);
  const Table table{with_holes(truth, 0.5)};
  const FilledTable result = fill(on_cpu(), {.offsets = false}, table);
  EXPECT_EQ(result.summary.low_rank.value_or(LowRankSummary{}).rank, 6);
  EXPECT_LT(true_error(truth, table.values, result.values), 1e-3);
}

TEST(Fill, InterpolatesByTheRealTimes) {
  const Table table{.values = Dense{5, 1, {hole<>, 10, hole<>, 50, hole<>}},
                    .time = TimeAxis{{0, 1, 2, 5, 9}}};
  const FilledTable result = fill(on_cpu(), {.method = Method::interpolate}, table);
  EXPECT_EQ(std::get<Dense>(result.values).values, (std::vector<double>{10, 10, 20, 50, 50}));
}

TEST(Fill, ScalesValuesOfAnySize) {
  for (const double size : {1e-200, 1e-9, 1e11, 1e100}) {
    const Dense truth =
        tabulate(40, 30, [&](double row, double column) { return size * row * (column + 9); });
    const Table table{with_holes(truth, 0.3)};
    EXPECT_LT(true_error(truth, table.values, fill(on_cpu(), als, table).values), 1e-2) << size;
  }
}

TEST(Fill, StaysFiniteWhereTheProblemHasNoOneAnswer) {
  const Table table{with_holes(low_rank(30, 30, 10), 0.8)};
  const FilledTable result = fill(on_cpu(), {.rank = 12, .ridge = 0}, table);
  for (const double value : std::get<Dense>(result.values).values)
    ASSERT_TRUE(std::isfinite(value));
  EXPECT_TRUE(warns(result.summary, "fewer known cells than the rank"));
}

TEST(Fill, SaysWhenTheSolverDidNotConverge) {
  const Table table{with_holes(low_rank(60, 60, 30), 0.6)};
  const FillOptions options{.rank = 12, .ridge = 1e-9, .tolerance = 1e-15};
  EXPECT_TRUE(warns(fill(on_cpu(), options, table).summary, "did not converge"));
}

TEST(Fill, FillsSmallSeriesBesideHugeOnesAsIfTheyStoodAlone) {
  const Dense huge = low_rank(600, 30, 2, 1);
  const Dense small = low_rank(600, 30, 2, 2);
  const Random noise(3, 3);
  const Dense both = tabulate(600, 60, [&](std::int64_t row, std::int64_t column) {
    const double value = 0.1 * noise.normal(row * 60 + column) +
                         (column < 30 ? huge(row, column) : small(row, column - 30));
    return column < 30 ? 1e9 * value : value;
  });
  const Dense given = with_holes(both, 0.3);
  const auto right_half = [](const Dense& cells) {
    return tabulate(600, 30, [&](auto row, auto column) { return cells(row, column + 30); });
  };
  const Table alone{right_half(given)};
  EXPECT_LT(true_error(both, given, fill(on_cpu(), als, Table{given}).values, 30),
            1.15 * true_error(right_half(both), alone.values, fill(on_cpu(), als, alone).values));
}

TEST(Fill, KeepsAConstantColumnConstant) {
  Dense truth = low_rank(50, 8, 2);
  for (std::int64_t row = 0; row < truth.rows; ++row) truth(row, 3) = 0.1;
  const FilledTable result = fill(on_cpu(), als, Table{with_holes(truth, 0.2)});
  for (std::int64_t row = 0; row < truth.rows; ++row) {
    EXPECT_EQ(value_at(result.values, row, 3), 0.1);
  }
}

TEST(Fill, BridgesABlackoutWithEitherMethod) {
  const Dense truth =
      tabulate(100, 6, [](double row, double column) { return row * (column + 1); });
  const Table table = in_time(tabulate(100, 6, [&](std::int64_t row, std::int64_t column) {
    return row >= 40 && row < 52 ? hole<> : truth(row, column);
  }));
  for (const Method method : {Method::interpolate, Method::als}) {
    const FilledTable result = fill(on_cpu(), {.method = method}, table);
    EXPECT_LT(true_error(truth, table.values, result.values), 0.01);
    EXPECT_TRUE(warns(result.summary, "1 blackout in which every series is absent: 12 steps"));
  }
}

TEST(Fill, AnswersWantedCellsAsTheWholeTableHasThem) {
  const Table table = in_time(with_holes(low_rank(80, 20, 3), 0.4, 3));
  std::vector<Cell> wanted;
  for (std::int64_t at = 0; at < 80 * 20; at += 7) wanted.push_back({79 - at / 20, at % 20});
  for (const Method method : {Method::interpolate, Method::als}) {
    const FillOptions options{.method = method, .min = -1, .max = 2, .max_gap_steps = 3};
    const FilledTable whole = fill(on_cpu(), options, table);
    const FilledCells some = fill(on_cpu(), options, table, wanted);
    EXPECT_GT(some.summary.unfilled, 0);
    for (std::size_t at = 0; at < wanted.size(); ++at) {
      const double expected = value_at(whole.values, wanted[at].row, wanted[at].column);
      ASSERT_EQ(std::isnan(expected), some.answers[at].status == CellStatus::unfilled);
      EXPECT_FALSE(std::abs(some.answers[at].value - expected) > 1e-9);
    }
  }
}

/// Ten known cells in two columns, spread over the whole height.
Table nearly_empty(std::int64_t rows, std::int64_t columns) {
  SparseMatrix cells{rows, columns, {0}};
  for (std::int64_t row = 0; row < rows; ++row) {
    if ((row + 1) % (rows / 10) == 0) {
      cells.column_indices.push_back(cells.values.size() % 2 == 0 ? 0 : columns - 1);
      cells.values.push_back(1 + cells.values.size());
    }
    cells.row_starts.push_back(std::ssize(cells.values));
  }
  return {std::move(cells)};
}

TEST(Fill, NeverMakesANearlyEmptyTableDense) {
  for (const std::int64_t rows : {50'000, 17'000'000}) {
    const FilledTable result = fill(on_cpu(), {.rank = 128}, nearly_empty(rows, 50'000));
    ASSERT_TRUE(std::holds_alternative<SparseMatrix>(result.values));
    EXPECT_EQ(result.summary.filled, 10);
    EXPECT_EQ(result.summary.unfilled, rows * 50'000 - 20);
    EXPECT_TRUE(std::isfinite(value_at(result.values, rows - 1, 0)));
  }
}

TEST(Fill, RefusesTablesThatBreakTheirPromises) {
  const Dense square{2, 2, {1, 2, 3, hole<>}};
  for (const Table& table :
       {Table{Dense{2, 2, {1, 2, 3}}}, Table{Dense{}}, Table{Dense{1, 2, {hole<>, hole<>}}},
        Table{Dense{1, 2, {1, HUGE_VAL}}}, Table{SparseMatrix{1, 2, {0, 2}, {1, 0}, {1, 2}}},
        Table{square, {"only one"}}, Table{.values = square, .time = TimeAxis{{1, 1}}}}) {
    EXPECT_EQ(failure_of([&] { fill(on_cpu(), {}, table); }), ErrorKind::bad_input);
  }
  const std::vector<Cell> outside{{2, 0}};
  EXPECT_EQ(failure_of([&] { fill(on_cpu(), {}, Table{square}, outside); }), ErrorKind::bad_input);
}

TEST(Fill, StopsWhenAsked) {
  Context context = on_cpu();
  int calls = 0;
  context.should_stop = [&] { return ++calls > 10; };
  const Table table{with_holes(low_rank(100, 100, 4), 0.5)};
  EXPECT_EQ(failure_of([&] { fill(context, {}, table); }), ErrorKind::interrupted);
}

}  // namespace
}  // namespace gapless::testing

// The low-rank methods and their parts, as `fill` and `predict` offer them.
#include <gtest/gtest.h>

#include "gapless/inspect.hpp"
#include "tables.hpp"

namespace gapless::testing {
namespace {

/// Of rank 3, with no negative value.
Dense planted(std::int64_t rows, std::int64_t columns) {
  const Random random(3, 3);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    double sum = 0;
    for (int place = 0; place < 3; ++place) {
      sum += std::pow(random.uniform(6 * row + place) * random.uniform(6 * column + 3 + place), 2);
    }
    return sum;
  });
}

/// Rows in turn from `groups` groups, each of rank 2 around a centre of its own, under some noise.
Dense grouped(std::int64_t rows, std::int64_t columns, int groups) {
  std::vector<Dense> patterns;
  patterns.reserve(groups);
  for (int group = 0; group < groups; ++group)
    patterns.push_back(low_rank(rows, columns, 2, group));
  const Random random(4, 4);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    const std::int64_t group = row % groups;
    return 20 + 3 * random.normal(group * columns + column) + patterns[group](row, column) +
           0.05 * random.normal((groups + row) * columns + column);
  });
}

Dense turned(const Dense& cells) {
  return tabulate(cells.columns, cells.rows,
                  [&](auto row, auto column) { return cells(column, row); });
}

class LowRankMethod : public ::testing::TestWithParam<Method> {
 protected:
  static FillOptions options() { return {.method = GetParam(), .effort = Effort::fast}; }
};

TEST_P(LowRankMethod, FindsItsRankAndFillsNewRows) {
  const Dense truth = planted(360, 60);
  const Dense old_rows = rows_of(truth, 0, 300);
  const Table table{with_holes(old_rows, 0.4)};
  const FilledTable filled = fill(on_cpu(), options(), table);
  EXPECT_EQ(filled.summary.method, GetParam());
  const double error = true_error(old_rows, table.values, filled.values);
  EXPECT_LT(error, 0.06);
  ASSERT_TRUE(filled.summary.holdout);
  EXPECT_LT(filled.summary.holdout->accuracy.nmae, 0.08);

  const Dense new_rows = rows_of(truth, 300, 360);
  const Table later{as_sparse(with_holes(new_rows, 0.4))};
  EXPECT_LT(true_error(new_rows, later.values, predict(on_cpu(), filled.model, later).values),
            0.08);
}

TEST_P(LowRankMethod, GainsFromPartsOfRowsThatLieInGroups) {
  const Dense truth = grouped(440, 40, 4);
  const Dense old_rows = rows_of(truth, 0, 400);
  const Table table{with_holes(old_rows, 0.3)};
  FillOptions whole = options();
  whole.rank = 4;
  FillOptions parted = whole;
  parted.parts = 8;
  parted.partition = Partition::kmeans;
  const FilledTable filled = fill(on_cpu(), parted, table);
  const double whole_error =
      true_error(old_rows, table.values, fill(on_cpu(), whole, table).values);
  EXPECT_LT(true_error(old_rows, table.values, filled.values), 0.9 * whole_error);
  ASSERT_TRUE(filled.summary.parts);
  const PartsSummary& parts = *filled.summary.parts;
  EXPECT_EQ(std::accumulate(parts.sizes.begin(), parts.sizes.end(), std::int64_t{0}), 400);
  EXPECT_GT(parts.separation, parts.compactness);

  const Dense new_rows = rows_of(truth, 400, 440);
  const Table later{with_holes(new_rows, 0.3)};
  EXPECT_LT(true_error(new_rows, later.values, predict(on_cpu(), filled.model, later).values),
            whole_error);
}

TEST_P(LowRankMethod, SplitsTheSeriesOfATableWithTimeAndBridgesItsBlackouts) {
  const Dense truth = cycles(300, 24, 50);
  Dense cells = with_holes(rows_of(truth, 0, 250), 0.2);
  std::fill_n(&cells(100, 0), cells.columns, hole<>);
  const Table table = in_time(cells);
  FillOptions parted = options();
  parted.rank = 3;
  parted.parts = 2;
  parted.partition = Partition::even;
  const FilledTable filled = fill(on_cpu(), parted, table);
  ASSERT_TRUE(filled.summary.parts);
  EXPECT_NEAR(filled.summary.parts->sizes.at(0), 12, 1);
  EXPECT_LT(true_error(rows_of(truth, 0, 250), table.values, filled.values), 0.2);
  EXPECT_NEAR(value_at(filled.values, 100, 5) / truth(100, 5), 1, 0.4);

  const Table later = in_time(with_holes(rows_of(truth, 250, 300), 0.2), 250);
  EXPECT_LT(true_error(rows_of(truth, 250, 300), later.values,
                       predict(on_cpu(), filled.model, later).values),
            0.2);
}

TEST_P(LowRankMethod, FillsTablesOfOneRowOneColumnOrOneValue) {
  for (const Dense& cells : {Dense{1, 3, {1, 2, 3}}, Dense{3, 1, {1, 2, 3}},
                             Dense{2, 2, {0, 0, 0, hole<>}}, Dense{2, 2, {5, 5, 5, hole<>}}}) {
    FillOptions parted = options();
    parted.parts = 5;
    for (const FillOptions& each : {options(), parted}) {
      const FillSummary summary = fill(on_cpu(), each, {cells}).summary;
      EXPECT_EQ(summary.unfilled, 0);
      EXPECT_EQ(warns(summary, "and not 5"), each.parts.has_value());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, LowRankMethod,
                         ::testing::Values(Method::als, Method::sgd, Method::lsh_sgd, Method::srmf,
                                           Method::nmf, Method::lmafit, Method::svt));

TEST(Parts, AutoTakesThemOnlyWhereRowsLieInGroups) {
  const Dense truth = grouped(640, 40, 8);
  const Table table{with_holes(truth, 0.5)};
  const FilledTable filled = fill(on_cpu(), {}, table);
  EXPECT_TRUE(filled.summary.parts);
  EXPECT_LT(
      true_error(truth, table.values, filled.values),
      0.8 * true_error(truth, table.values, fill(on_cpu(), {.method = Method::als}, table).values));

  Dense ungrouped = low_rank(400, 40, 8);
  const Random noise(8, 8);
  for (std::size_t at = 0; at < ungrouped.values.size(); ++at)
    ungrouped.values[at] += 0.05 * noise.normal(at);
  EXPECT_FALSE(fill(on_cpu(), {}, {with_holes(ungrouped, 0.3)}).summary.parts);
}

TEST(Parts, HashedSgdChoosesTheirNumber) {
  const FillOptions options{.method = Method::lsh_sgd, .rank = 3, .ridge = 0.01};
  EXPECT_TRUE(fill(on_cpu(), options, {with_holes(grouped(400, 40, 4), 0.3)}).summary.parts);
  EXPECT_FALSE(fill(on_cpu(), options, {with_holes(planted(200, 200), 0.85)}).summary.parts);
}

TEST(Parts, AColumnThatOnePartLacksIsFilledNearItsMean) {
  Dense cells = grouped(200, 30, 2);
  for (std::int64_t row = 0; row < cells.rows; ++row) cells(row, 0) = row == 0 ? 20 : hole<>;
  const FilledTable filled = fill(
      on_cpu(), {.method = Method::lmafit, .rank = 3, .parts = 2, .partition = Partition::random},
      {cells});
  EXPECT_TRUE(warns(filled.summary, "some part has no known value"));
  int near = 0;
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    near += std::abs(value_at(filled.values, row, 0) - 20) < 3 ? 1 : 0;
  }
  EXPECT_GE(near, 95);
}

TEST(Parts, SeriesOfAPartThatKnowsNoNewValueGetTheirMeans) {
  const Dense truth = turned(grouped(12, 200, 2));
  const Model model =
      fill(on_cpu(), {.method = Method::nmf, .rank = 2, .parts = 3}, in_time(truth)).model;
  Dense later{1, 12, std::vector<double>(12, hole<>)};
  later(0, 0) = 20;
  const FilledTable filled = predict(on_cpu(), model, in_time(later, 200));
  for (int column = 0; column < 12; ++column)
    EXPECT_NEAR(value_at(filled.values, 0, column), 20, 6);
}

TEST(Srmf, BeatsPlainLowRankOnSmoothSeriesWithThinRows) {
  const Dense truth = cycles(400, 12, 100);
  const Table table = in_time(with_holes(truth, 0.75));
  const auto error_of = [&](Method method) {
    return true_error(truth, table.values, fill(on_cpu(), {.method = method}, table).values);
  };
  EXPECT_LT(error_of(Method::srmf), 0.6 * error_of(Method::als));
}

TEST(OmegaRank, DoesNotRiseWithTheHoles) {
  const Dense truth = low_rank(300, 200, 7);
  for (const Matrix& cells :
       {Matrix(truth), Matrix(with_holes(truth, 0.4)), Matrix(as_sparse(with_holes(truth, 0.8)))}) {
    const OmegaRank found = omega_rank(on_cpu(), {cells}).value_or(OmegaRank{});
    EXPECT_EQ(found.rank, 7);
    EXPECT_FALSE(found.is_lower_bound);
  }
}

TEST(OmegaRank, LeavesOutWeakPartsAndSaysWhenItCannotTell) {
  const Dense strong = low_rank(2000, 1500, 2);
  const Dense weak = low_rank(2000, 1500, 4, 2);
  const Dense sum = tabulate(2000, 1500, [&](auto row, auto column) {
    return strong(row, column) + 0.05 * weak(row, column);
  });
  EXPECT_EQ(omega_rank(on_cpu(), {with_holes(sum, 0.5)}).value_or(OmegaRank{}).rank, 2);
  EXPECT_TRUE(omega_rank(on_cpu(), {with_holes(low_rank(100, 100, 50), 0.7)})
                  .value_or(OmegaRank{})
                  .is_lower_bound);
  EXPECT_FALSE(omega_rank(on_cpu(), {Dense{1, 1, {hole<>}}}));
}

TEST(SparseSolvers, AutoKeepsDescentOnNoisyCellsAndLeastSquaresOnWeakFactors) {
  const Dense strong = low_rank(2000, 900, 3);
  const Dense weak = low_rank(2000, 900, 2, 2);
  const Random random(5, 5);
  for (const double noise : {1.0, 0.0}) {
    const Dense cells = tabulate(2000, 900, [&](std::int64_t row, std::int64_t column) {
      return strong(row, column) + 0.02 * weak(row, column) +
             noise * random.normal(row * 900 + column);
    });
    const FillOptions options{.rank = noise > 0 ? 3 : 5, .ridge = noise > 0 ? 2 : 0.001};
    const Cell wanted[]{{0, 0}};
    const FillSummary summary =
        fill(on_cpu(), options, {as_sparse(with_holes(cells, 0.85))}, wanted).summary;
    EXPECT_EQ(summary.method, noise > 0 ? Method::sgd : Method::als);
    EXPECT_LT(summary.holdout.value_or(Holdout{}).accuracy.rmse, 1.05 * noise + 0.002);
  }
}

TEST(SparseSolvers, SgdStopsAtTheEpochsItIsGiven) {
  const FillOptions options{.method = Method::sgd, .rank = 3, .ridge = 0.01, .epochs = 4};
  const Dense truth = planted(300, 60);
  const Table table{with_holes(truth, 0.4)};
  const FilledTable filled = fill(on_cpu(), options, table);
  EXPECT_EQ(filled.summary.low_rank.value_or(LowRankSummary{}).sweeps, 4);
  EXPECT_NEAR(filled.summary.holdout.value_or(Holdout{}).accuracy.nmae /
                  true_error(truth, table.values, filled.values),
              1, 0.5);
}

TEST(LowRankMethods, WarnWhenTheyLoseBadlyToTheBaseline) {
  const Table table = in_time(with_holes(random_walks(400, 20), 0.2));
  EXPECT_TRUE(
      warns(fill(on_cpu(), {.method = Method::als, .rank = 1}, table).summary, "twice as much"));
  EXPECT_FALSE(warns(fill(on_cpu(), {}, table).summary, "twice as much"));
}

}  // namespace
}  // namespace gapless::testing

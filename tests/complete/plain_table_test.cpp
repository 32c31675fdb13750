#include <gtest/gtest.h>

#include <cmath>

#include "complete/model_parts.hpp"
#include "tables.hpp"

namespace gapless::testing {
namespace {

const FillOptions one_model{.method = Method::als};

AlsPart als_of(const FilledTable& filled) {
  return filled.model.parts().als.value_or(AlsPart{});
}

double error_of(const FillOptions& options, const Dense& truth, const Table& table) {
  return true_error(truth, table.values, fill(on_cpu(), options, table).values);
}

/// A product of positive factors, with noise in proportion: a long tail.
Dense skewed(std::int64_t rows, std::int64_t columns) {
  const Dense logarithms = low_rank(rows, columns, 3);
  const Random noise(5, 5);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    return std::exp(0.6 * logarithms(row, column) + 0.1 * noise.normal(row * columns + column));
  });
}

/// Between hosts that stand four to a site, with a detour of its own for each pair of sites.
Dense delays(std::int64_t hosts) {
  const Random places(3, 1);
  const Random detours(3, 2);
  return tabulate(hosts, hosts, [&](std::int64_t from, std::int64_t to) {
    const std::int64_t low = std::min(from, to) / 4;
    const std::int64_t high = std::max(from, to) / 4;
    const double distance = std::hypot(places.uniform(2 * low) - places.uniform(2 * high),
                                       places.uniform(2 * low + 1) - places.uniform(2 * high + 1));
    return from == to ? 0 : 5 + 100 * distance + 20 * detours.uniform(low * hosts + high);
  });
}

Dense with_mirrored_holes(const Dense& truth, double share) {
  const Dense given = with_holes(truth, share);
  return tabulate(truth.rows, truth.columns, [&](std::int64_t from, std::int64_t to) {
    return from == to ? 0 : given(std::min(from, to), std::max(from, to));
  });
}

TEST(PlainTable, AnExactProductStaysOneExactModel) {
  const Dense truth = low_rank(80, 60, 3);
  const Table table{with_holes(truth, 0.4)};
  const FilledTable filled = fill(on_cpu(), {}, table);
  EXPECT_LT(true_error(truth, table.values, filled.values), 2e-3);
  EXPECT_TRUE(als_of(filled).is_plain());
  EXPECT_EQ(filled.summary.method, Method::als);
}

TEST(PlainTable, SpikesSpoilFewFills) {
  const Dense truth = low_rank(80, 60, 3);
  Dense given = with_holes(truth, 0.4);
  for (std::size_t cell = 0; cell < given.values.size(); cell += 37) given.values[cell] += 30;
  EXPECT_LT(error_of({}, truth, {given}), 0.3 * error_of(one_model, truth, {given}));
}

TEST(PlainTable, RootsDrawInALongTailOfEitherSign) {
  for (const double sign : {1, -1}) {
    Dense truth = skewed(80, 60);
    for (double& value : truth.values) value *= sign;
    const Table table{with_holes(truth, 0.6)};
    const FilledTable filled = fill(on_cpu(), {}, table);
    const double error = true_error(truth, table.values, filled.values);
    EXPECT_GT(als_of(filled).scaling.roots, 0);
    EXPECT_LT(error, 0.7 * error_of(one_model, truth, table));
  }
}

TEST(PlainTable, AConstantColumnSurvivesTheRoots) {
  Dense truth = skewed(80, 60);
  for (std::int64_t row = 0; row < truth.rows; ++row) truth(row, 7) = 0.3;
  const FilledTable filled = fill(on_cpu(), {}, {with_holes(truth, 0.4)});
  ASSERT_GT(als_of(filled).scaling.roots, 0);
  for (std::int64_t row = 0; row < truth.rows; ++row)
    EXPECT_EQ(value_at(filled.values, row, 7), 0.3);
}

TEST(PlainTable, AskingForAlsGivesOnePlainModel) {
  const Table table{with_holes(skewed(60, 40), 0.5)};
  EXPECT_TRUE(als_of(fill(on_cpu(), one_model, table)).is_plain());
  EXPECT_TRUE(als_of(fill(on_cpu(), {.rank = 3}, table)).is_plain());
}

TEST(PlainTable, ASymmetricTableGetsSymmetricFillsAndHelpFromNeighbours) {
  const Dense truth = delays(96);
  const Table table{with_mirrored_holes(truth, 0.6)};
  const FilledTable filled = fill(on_cpu(), {}, table);
  const double error = true_error(truth, table.values, filled.values);
  EXPECT_GT(als_of(filled).pull.strength, 0);
  EXPECT_LT(error, 0.85 * error_of(one_model, truth, table));
  EXPECT_NEAR(filled.summary.holdout.value_or(Holdout{}).accuracy.nmae / error, 1, 0.3);
  for (std::int64_t from = 0; from < truth.rows; ++from) {
    for (std::int64_t to = 0; to < from; ++to) {
      ASSERT_EQ(value_at(filled.values, from, to), value_at(filled.values, to, from));
    }
  }
}

TEST(PlainTable, AKnownMirrorImageAndAConstantDiagonalFillTheirHoles) {
  const Dense truth = delays(64);
  const Dense given = with_holes(truth, 0.5);
  const FilledTable filled = fill(on_cpu(), {}, {given});
  for (std::int64_t from = 0; from < truth.rows; ++from) {
    for (std::int64_t to = 0; to < truth.rows; ++to) {
      if (from != to && std::isnan(given(to, from))) continue;
      ASSERT_EQ(value_at(filled.values, from, to), truth(from, to));
    }
  }
}

TEST(PlainTable, ASquareTableIsNotTakenForSymmetric) {
  EXPECT_FALSE(als_of(fill(on_cpu(), {}, {with_holes(skewed(60, 60), 0.5)})).symmetry.is_used());
}

TEST(PlainTable, ListedCellsGetTheFillsOfTheWholeTable) {
  const Table table{with_holes(delays(64), 0.6)};
  const FilledTable whole = fill(on_cpu(), {}, table);
  std::vector<Cell> wanted;
  wanted.reserve(500);
  for (std::int64_t index = 0; index < 500; ++index) wanted.push_back({index * 7 % 64, index % 61});
  const FilledCells listed = fill(on_cpu(), {}, table, wanted);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    EXPECT_NEAR(listed.answers[index].value,
                value_at(whole.values, wanted[index].row, wanted[index].column), 1e-9);
  }
}

TEST(PlainTable, ThreadsChangeNothing) {
  const Table table{with_mirrored_holes(delays(160), 0.8)};
  const auto fill_on = [&](int threads) {
    Context context = on_cpu();
    context.threads = threads;
    return std::get<Dense>(fill(context, {.effort = Effort::fast}, table).values).values;
  };
  EXPECT_EQ(fill_on(1), fill_on(3));
}

TEST(PlainTable, NewRowsGainFromTheBlendToo) {
  const Dense all = skewed(140, 60);
  const auto rows_from = [&](std::int64_t first, std::int64_t count) {
    return tabulate(count, all.columns,
                    [&](auto row, auto column) { return all(first + row, column); });
  };
  const Table old_rows{with_holes(rows_from(0, 100), 0.5)};
  const Dense truth = rows_from(100, 40);
  const Table new_rows{with_holes(truth, 0.5)};
  const auto predicted_error = [&](const FillOptions& options) {
    const Model model = fill(on_cpu(), options, old_rows).model;
    return true_error(truth, new_rows.values, predict(on_cpu(), model, new_rows).values);
  };
  EXPECT_LT(predicted_error({}), 0.7 * predicted_error(one_model));
}

}  // namespace
}  // namespace gapless::testing

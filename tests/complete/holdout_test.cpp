// The error that `fill` reports must be near the true error on the holes.
#include <gtest/gtest.h>

#include "tables.hpp"

namespace gapless::testing {
namespace {

void expect_honest(const Dense& truth, const Table& table, const FillOptions& options) {
  const FilledTable result = fill(on_cpu(), options, table);
  const double reported = result.summary.holdout.value_or(Holdout{}).accuracy.nmae;
  EXPECT_NEAR(reported / true_error(truth, table.values, result.values), 1, 0.15);
}

TEST(Holdout, MatchesScatteredHolesAndLongGaps) {
  const Dense truth = random_walks(4000, 100);
  for (const auto& [share, length] : {std::pair{0.05, 1}, {0.4, 1}, {0.9, 1}, {0.3, 50}}) {
    SCOPED_TRACE(std::to_string(share) + " in runs of " + std::to_string(length));
    expect_honest(truth, in_time(with_holes(truth, share, length)),
                  {.method = Method::interpolate});
  }
}

/// Trends, of which the first `open` lack `length` rows at their start or end.
void expect_honest_at_edges(std::int64_t open, std::int64_t length, bool starts_late) {
  const Random random(8, 8);
  const Dense truth = tabulate(800, 40, [&](std::int64_t row, std::int64_t column) {
    return 100 + static_cast<double>(row) + random.normal(row * 40 + column);
  });
  const Dense scattered = with_holes(truth, 0.05);
  const Dense given = tabulate(800, 40, [&](std::int64_t row, std::int64_t column) {
    return column < open && (starts_late ? row : 799 - row) < length ? hole<>
                                                                     : scattered(row, column);
  });
  const FilledTable result = fill(on_cpu(), {.method = Method::interpolate}, in_time(given));
  const double reported = result.summary.holdout.value_or(Holdout{}).accuracy.rmse;
  double squares = 0;
  for_each_known(result.values, [&](std::int64_t row, std::int64_t column, double value) {
    squares += std::pow(value - truth(row, column), 2);
  });
  EXPECT_NEAR(reported / std::sqrt(squares / static_cast<double>(result.summary.filled)), 1, 0.2);
  EXPECT_FALSE(warns(result.summary, "do not speak for"));
}

TEST(Holdout, CopiesEdgeGapsToTheEdges) {
  for (const bool starts_late : {true, false}) {
    expect_honest_at_edges(4, 100, starts_late);
    expect_honest_at_edges(40, 30, starts_late);
  }
}

TEST(Holdout, WarnsOfEdgeGapsThatAreTooLongToTry) {
  Dense given = with_holes(random_walks(800, 6), 0.2);
  for (std::int64_t row = 0; row < 500; ++row) given(row, 1) = hole<>;
  FillOptions options{.method = Method::interpolate};
  EXPECT_TRUE(warns(fill(on_cpu(), options, in_time(given)).summary, "last value of column 2:"));
  options.max_gap_steps = 50;
  EXPECT_FALSE(warns(fill(on_cpu(), options, in_time(given)).summary, "do not speak for"));
}

TEST(Holdout, EndsWhereNoGapCanBeCopied) {
  const Dense truth = random_walks(400, 3);
  const Dense given = tabulate(400, 3, [&](std::int64_t row, std::int64_t column) {
    return (row + column) % 2 == 0 ? hole<> : truth(row, column);
  });
  EXPECT_TRUE(fill(on_cpu(), {.method = Method::interpolate}, in_time(given)).summary.holdout);
}

TEST(Holdout, HidesWholeRowsWhereTheHolesAreBlackouts) {
  const Dense truth = low_rank(4000, 20, 3);
  const Random random(9, 9);
  const Dense given = tabulate(4000, 20, [&](std::int64_t row, std::int64_t column) {
    return random.uniform(row / 2) < 0.2 ? hole<> : truth(row, column);
  });
  expect_honest(truth, in_time(given), {.rank = 3, .ridge = 0.1});
}

TEST(Holdout, HidesTogetherTheSeriesThatFailTogether) {
  const Dense truth = low_rank(4000, 30, 6);
  const Random random(9, 9);
  const Dense given = tabulate(4000, 30, [&](std::int64_t row, std::int64_t column) {
    return column >= 3 && random.uniform(row / 2) < 0.2 ? hole<> : truth(row, column);
  });
  expect_honest(truth, in_time(given), {.rank = 6, .ridge = 3});
}

TEST(Holdout, HidesMirrorImagesTogether) {
  const Random random(11, 11);
  const auto pair_of = [](std::int64_t row, std::int64_t column) {
    return std::min(row, column) * 150 + std::max(row, column);
  };
  const Dense truth = tabulate(150, 150, [&](std::int64_t row, std::int64_t column) {
    return std::sin(row) * std::sin(column) + 0.3 * random.normal(pair_of(row, column));
  });
  const Dense given = tabulate(150, 150, [&](std::int64_t row, std::int64_t column) {
    return random.uniform(1'000'000 + pair_of(row, column)) < 0.5 ? hole<> : truth(row, column);
  });
  expect_honest(truth, Table{given}, {.rank = 40});
}

TEST(Holdout, ClaimsNoSkillOnNoise) {
  const Random random(13, 13);
  const Dense truth =
      tabulate(60, 40, [&](auto row, auto column) { return random.normal(row * 40 + column); });
  expect_honest(truth, Table{with_holes(truth, 0.5)}, {});
}

}  // namespace
}  // namespace gapless::testing

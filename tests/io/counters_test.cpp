#include "gapless/counters.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace gapless {
namespace {

/// Two a second, and then a gap of three steps with a mean of ten.
Rates rates_with_a_gap() {
  const std::vector<Counter> counters = {{"a", {{40, 304}, {0, 4294967280}, {10, 4}}}};
  return rates_of({}, counters, {{0, 10, 20, 30, 40}, true}, 32);
}

std::vector<double> scaled(const std::vector<double>& gap, const FillOptions& options = {}) {
  const Rates rates = rates_with_a_gap();
  FilledTable filled{DenseMatrix<double>{5, 1, {2, 2, gap[0], gap[1], gap[2]}}, {}, Model(nullptr)};
  filled = keep_totals(rates.table, rates.totals, options, std::move(filled));
  const std::vector<double>& cells = std::get<DenseMatrix<double>>(filled.values).values;
  return {cells.begin() + 2, cells.end()};
}

TEST(Counters, PollsInMemoryBecomeRatesAndTotals) {
  const Rates rates = rates_with_a_gap();
  const auto& cells = std::get<DenseMatrix<double>>(rates.table.values);
  EXPECT_TRUE(std::isnan(cells(0, 0)));
  EXPECT_EQ(cells(1, 0), 2);
  EXPECT_EQ(rates.wraps, 1);
  ASSERT_EQ(rates.totals.size(), 1);
  EXPECT_EQ(rates.totals[0].first_row, 2);
  EXPECT_EQ(rates.totals[0].rows, 3);
  EXPECT_EQ(rates.totals[0].mean_rate, 10);
}

TEST(Counters, FillsReachTheirTotalWithinLimits) {
  const auto expect_near = [](const std::vector<double>& found, const std::vector<double>& wanted) {
    for (std::size_t at = 0; at < wanted.size(); ++at) EXPECT_NEAR(found[at], wanted[at], 1e-9);
  };
  expect_near(scaled({0, 20, 40}), {0, 10, 20});
  expect_near(scaled({0, 0, 0}), {10, 10, 10});
  expect_near(scaled({-5, 0, 6}), {4, 4, 22});
  expect_near(scaled({10, 10, 70}, {.max = 12}), {9, 9, 12});
}

}  // namespace
}  // namespace gapless

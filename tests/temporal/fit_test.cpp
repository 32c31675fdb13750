#include "gapless/error.hpp"
#include "support/back_ends.hpp"
#include "support/series.hpp"

namespace gapless::testing {
namespace {

using temporal::Family;

temporal::Fit fit_on(Device& device, const DenseMatrix<float>& grid,
                     const temporal::Settings& settings, int threads = 2) {
  return temporal::fit({.threads = threads}, device, grid, hidden_in(grid), settings, true);
}

std::unique_ptr<Device> cpu(int threads = 2) {
  return open_cpu_device(threads, chosen_instructions());
}

using TemporalTest = OnBackEnd;

TEST_P(TemporalTest, EachFamilyBeatsStraightLinesAndDevicesAgree) {
  const auto truth = daily_series(10 * period + 5, 20);
  const auto grid = with_holes<float>(truth, 0.5);
  for (const auto& [family, most] : {std::pair{Family::blend, 0.6},
                                     {Family::gaussian, 0.7},
                                     {Family::tensor, 0.6},
                                     {Family::seasonal, 1.0}}) {
    const auto filled = fit_on(device(), grid, {family, period}).fills.values;
    EXPECT_LT(against_lines(filled, grid, truth), most) << int(family);
    EXPECT_LT(
        relative_error(filled.values, fit_on(*cpu(), grid, {family, period}).fills.values.values),
        5e-3);
  }
}

TEST_P(TemporalTest, ExtendsAModelFromAnotherDevice) {
  const auto truth = daily_series(40 * period, 20);
  const auto grid = with_holes<float>(truth, 0.6);
  const auto learned =
      fit_on(*cpu(), rows_of(grid, 0, 12 * period + 7), {.period = period}).learned;
  // Right after the history, overlapping it, long after it, and longer than a window.
  for (const auto& [first, count] : {std::pair{12 * period + 7, 9},
                                     {11 * period, 60},
                                     {33 * period + 3, 30},
                                     {13 * period, 27 * period}}) {
    const auto steps = rows_of(grid, first, count);
    const auto fills = temporal::extend({}, device(), learned, steps, first, true);
    EXPECT_LT(against_lines(fills.values, steps, rows_of(truth, first, count)), 0.7) << first;
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, TemporalTest, all_back_ends(), back_end_name);

TEST(Temporal, KeepsKnownCellsAndGivesEachHoleASpread) {
  auto grid = with_holes<float>(daily_series(200, 9), 0.6);
  for (std::int64_t row = 0; row < grid.rows; ++row) grid(row, 4) = hole<float>;
  const auto fills = fit_on(*cpu(), grid, {.period = period}).fills;
  for (std::int64_t index = 0; index < std::ssize(grid.values); ++index) {
    if (index % 9 == 4) {
      EXPECT_TRUE(std::isnan(fills.values.values[index]));
    } else if (std::isnan(grid.values[index])) {
      EXPECT_GT(fills.spreads.values[index], 0);
    } else {
      EXPECT_EQ(fills.values.values[index], grid.values[index]);
    }
  }
}

TEST(Temporal, ChecksTellTheErrorOfTheHoles) {
  const auto truth = daily_series(30 * period, 40);
  const auto grid = with_holes<float>(truth, 0.6);
  const auto hidden = hidden_in(grid);
  const auto fit = fit_on(*cpu(), grid, {.period = period});
  double checked = 0;
  for (const temporal::Check& check : fit.checks) {
    checked += std::abs(check.estimate -
                        truth(hidden[check.hidden_index].row, hidden[check.hidden_index].column));
  }
  double found = 0;
  for (std::size_t index = 0; index < truth.values.size(); ++index) {
    found += std::abs(fit.fills.values.values[index] - truth.values[index]);
  }
  EXPECT_NEAR(checked / fit.checks.size() / (found / (0.4 * truth.values.size())), 1, 0.12);
}

TEST(Temporal, GivesTheSameBytesAtAnyNumberOfThreads) {
  const auto grid = with_holes<float>(daily_series(6 * period, 70), 0.6);
  const auto at = [&](int threads) {
    return fit_on(*cpu(threads), grid, {.period = period}, threads).fills.values.values;
  };
  EXPECT_EQ(at(1), at(2));
  EXPECT_EQ(at(1), at(12));
}

TEST(Temporal, FillsManyGroupsFromATrialOnSomeOfThem) {
  const auto truth = daily_series(4 * period, 1400);
  const auto grid = with_holes<float>(truth, 0.6);
  const auto fit = fit_on(*cpu(), grid, {.period = period, .is_fast = true});
  EXPECT_LT(against_lines(fit.fills.values, grid, truth), 0.6);
  EXPECT_LT(fit.checks.size(), hidden_in(grid).size());
}

TEST(Temporal, CopesWithoutAPeriodAndWithEitherSignAndAnySize) {
  auto truth = daily_series(500, 12);
  for (const double scale : {1e-25, 1.0, 1e25}) {
    auto scaled = truth;
    for (double& value : scaled.values) value = scale * (value - 3);
    const auto grid = with_holes<float>(scaled, 0.5);
    EXPECT_LT(against_lines(fit_on(*cpu(), grid, {}).fills.values, grid, scaled), 0.7) << scale;
  }
}

TEST(Temporal, FillsSmallSeriesBesideHugeOnesAndConstantsExactly) {
  const auto truth = daily_series(12 * period, 16);
  const auto alone = with_holes<float>(truth, 0.6);
  auto grid = alone;
  for (std::int64_t row = 0; row < grid.rows; ++row) {
    grid(row, 0) *= 1e9F;
    grid(row, 1) = grid(row, 1) * 0 + 0.3F;
  }
  const auto error_of_the_rest = [&](DenseMatrix<float> filled) {
    for (std::int64_t row = 0; row < filled.rows; ++row) {
      for (const int column : {0, 1}) filled(row, column) = static_cast<float>(truth(row, column));
    }
    return relative_error(filled.values, truth.values);
  };
  const auto filled = fit_on(*cpu(), grid, {.period = period}).fills.values;
  for (std::int64_t row = 0; row < grid.rows; ++row) EXPECT_EQ(filled(row, 1), 0.3F);
  EXPECT_LT(error_of_the_rest(filled),
            1.25 * error_of_the_rest(fit_on(*cpu(), alone, {.period = period}).fills.values));
}

TEST(Temporal, FillsTinyGridsWithNothingHidden) {
  for (const std::int64_t steps : {1, 2, 5}) {
    DenseMatrix<float> grid{steps, 1, std::vector(steps, hole<float>)};
    grid(0, 0) = 7;
    const auto fit = temporal::fit({}, *cpu(), grid, {}, {}, false);
    EXPECT_EQ(fit.fills.values.values, std::vector(steps, 7.0F));
    const DenseMatrix<float> later{3, 1, std::vector(3, hole<float>)};
    EXPECT_EQ(temporal::extend({}, *cpu(), fit.learned, later, steps, false).values.values,
              std::vector(3, 7.0F));
  }
}

TEST(Temporal, WhatIsLearnedDoesNotGrowWithTheHistory) {
  const auto history_size = [](std::int64_t days) {
    const auto grid = with_holes<float>(daily_series(days * period, 4), 0.6);
    std::size_t size = 0;
    for (const auto& [name, array] :
         fit_on(*cpu(), grid, {.period = period, .is_fast = true}).learned) {
      size += name.starts_with("group") ? array.size() : 0;
    }
    return size;
  };
  EXPECT_LE(history_size(200), history_size(30) * 1.05);
}

TEST(Temporal, FollowsSeriesThatHaveLeftTheirLevel) {
  const auto truth = daily_series(30 * period, 12);
  auto history = with_holes<float>(rows_of(truth, 0, 25 * period), 0.8);
  for (std::int64_t row = 0; row < history.rows; ++row) history(row, 3) = 0;
  const auto learned = fit_on(*cpu(), history, {.period = period}).learned;
  for (const auto& [growth, shift] : {std::pair{3.0, 0.0}, {0.2, 0.0}, {1.0, -50.0}}) {
    auto moved = rows_of(truth, 25 * period, 5 * period);
    for (double& value : moved.values) value = growth * value + shift;
    const auto steps = with_holes<float>(moved, 0.8);
    const auto fills = temporal::extend({}, *cpu(), learned, steps, 25 * period, false);
    EXPECT_LT(against_lines(fills.values, steps, moved), 1) << growth << " " << shift;
  }
}

TEST(Temporal, RefusesLearnedArraysThatDoNotFitTogether) {
  const auto grid = with_holes<float>(daily_series(12 * period, 20), 0.6);
  const auto learned = fit_on(*cpu(), grid, {.period = period, .is_fast = true}).learned;
  for (const auto& [name, array] : learned) {
    auto damaged = learned;
    damaged[name].push_back(0);
    EXPECT_THROW(temporal::extend({}, *cpu(), damaged, grid, 0, false), Error) << name;
  }
  auto damaged = learned;
  damaged.at("group0.members").back() = 20;
  EXPECT_THROW(temporal::extend({}, *cpu(), damaged, grid, 0, false), Error);
}

}  // namespace
}  // namespace gapless::testing

#include "lowrank/layout.hpp"
#include "support/back_ends.hpp"
#include "support/factors.hpp"
#include "support/skewed.hpp"

namespace gapless::testing {
namespace {

constexpr AlsStep stochastic = AlsStep::stochastic;

/// Over the rows that have at least `least` known cells, and the columns that have any.
double error_on_known_lines(const Factors& factors, const DenseMatrix<double>& truth,
                            const SparseMatrix& cells, int least) {
  std::vector<double> found;
  std::vector<double> expected;
  for (std::int64_t row = 0; row < truth.rows; ++row) {
    if (cells.row_starts[row + 1] - cells.row_starts[row] < least) continue;
    for (std::int64_t column = 1; column + 1 < truth.columns; ++column) {
      found.push_back(factors.estimate(row, column));
      expected.push_back(truth(row, column));
    }
  }
  return relative_error(found, expected);
}

using SgdTest = OnBackEnd;

TEST_P(SgdTest, RecoversAPlantedMatrixFromEitherLayout) {
  const auto truth = low_rank_matrix(600, 400, 5);
  for (const double known : {0.15, 0.5}) {
    const auto fit = fit_on(device(), truth, known, {.rank = 5, .step = stochastic});
    EXPECT_LT(error_of(fit.factors, truth), 1e-3);
    EXPECT_TRUE(fit.outcome.converged);
    EXPECT_EQ(fit.outcome.step, stochastic);
  }
  const auto precise =
      fit_on<double>(device(), truth, 0.3, {.rank = 5, .tolerance = 1e-9, .step = stochastic});
  EXPECT_LT(error_of(precise.factors, truth), 1e-8);
}

TEST_P(SgdTest, EndsWhereLeastSquaresDoesUnderARidgeAndOffsets) {
  auto noisy = with_noise(low_rank_matrix(700, 300, 3), 0.4);
  for (std::size_t index = 0; index < noisy.values.size(); ++index) {
    noisy.values[index] += std::sin(index / 300) + std::cos(index % 300);
  }
  for (const int rank : {0, 3}) {
    AlsSettings settings{.rank = rank, .ridge = 4, .offsets = true, .offset_ridge = 2};
    const auto expected = product_of(fit_on(device(), noisy, 0.2, settings).factors);
    settings.step = stochastic;
    const auto fit = fit_on(device(), noisy, 0.2, settings);
    EXPECT_LT(error_of(fit.factors, expected), 0.03) << rank;
    EXPECT_TRUE(fit.outcome.converged);
  }
}

TEST_P(SgdTest, BothSolversRecoverSkewedCellsWithEmptyLines) {
  const auto truth = low_rank_matrix(2500, 1200, 4);
  const SparseMatrix cells = skewed_cells(truth.rows, truth.columns, 0.04, truth);
  for (const AlsStep step : {stochastic, AlsStep::exact, AlsStep::iterative}) {
    const auto fit =
        Completion<float>({}, device(), cells).fit({.rank = 4, .ridge = 0.01, .step = step});
    EXPECT_LT(error_on_known_lines(fit.factors, truth, cells, 20), 0.01) << int(step);
  }
}

TEST_P(SgdTest, SparePlacesDoNotFitTheNoise) {
  const auto truth = low_rank_matrix(900, 700, 4);
  const auto error_at = [&](int rank) {
    const AlsSettings settings{.rank = rank, .ridge = 0.3, .max_sweeps = 10, .step = stochastic};
    return error_of(fit_on(device(), with_noise(truth, 0.1), 0.2, settings).factors, truth);
  };
  EXPECT_LT(error_at(32), 1.3 * error_at(4));
}

TEST_P(SgdTest, AWarmStartGrowsNewPlaces) {
  const auto truth = low_rank_matrix(600, 400, 6, 0.8);
  Completion<float> completion({}, device(), with_holes<float>(truth, 0.2));
  const auto low = completion.fit({.rank = 2, .ridge = 0.01, .step = stochastic});
  const auto full = completion.fit({.rank = 6, .ridge = 0.01, .step = stochastic}, &low.factors);
  EXPECT_GT(error_of(low.factors, truth), 0.3);
  EXPECT_LT(error_of(full.factors, truth), 0.01);
}

TEST_P(SgdTest, StaysFiniteBesideWildCellsAndAtAnyScale) {
  for (const double scale : {1e-3, 1.0, 1e3}) {
    auto cells = low_rank_matrix(300, 200, 3);
    for (double& value : cells.values) value *= scale;
    const AlsSettings settings{.rank = 3, .step = stochastic};
    EXPECT_LT(error_of(fit_on(device(), cells, 0.4, settings).factors, cells), 1e-3) << scale;
    for (std::size_t index = 0; index < cells.values.size(); index += 9001)
      cells.values[index] *= 1e4;
    EXPECT_LT(error_of(fit_on(device(), cells, 0.4, settings).factors, cells), 100) << scale;
  }
}

TEST_P(SgdTest, EndsSoonWhenTheRidgeLeavesNothing) {
  const auto fit = fit_on(device(), normal_matrix(200, 100, 1), 0.2,
                          {.rank = 4, .ridge = 100, .step = stochastic});
  EXPECT_TRUE(fit.outcome.converged);
  EXPECT_LT(fit.outcome.sweeps, 40);
  EXPECT_NEAR(fit.factors.estimate(3, 4), 0, 1e-4);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, SgdTest, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing

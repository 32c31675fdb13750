#include "classic/solvers.hpp"

#include <numeric>

#include "classic/constraints.hpp"
#include "support/back_ends.hpp"
#include "support/factors.hpp"

namespace gapless::testing {
namespace {

using namespace classic;

constexpr int rank = 3;
// The first share takes the dense layout, and the second the sparse one.
constexpr std::array known_shares{0.6, 0.2};

DenseMatrix<double> non_negative_matrix(std::int64_t rows, std::int64_t columns) {
  Factors factors{normal_matrix(rows, rank, 21), normal_matrix(columns, rank, 22)};
  for (double& value : factors.left.values) value = std::max(value + 0.3, 0.0);
  for (double& value : factors.right.values) value = std::max(value + 0.3, 0.0);
  return product_of(factors);
}

/// Slow waves, mixed at random.
DenseMatrix<double> smooth_matrix(std::int64_t rows, std::int64_t columns) {
  Factors factors{{rows, rank}, normal_matrix(columns, rank, 23)};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (int place = 1; place <= rank; ++place) {
      factors.left.values.push_back(std::sin(0.02 * place * row + place));
    }
  }
  return product_of(factors);
}

std::vector<double> even_times(std::int64_t rows) {
  std::vector<double> times(rows);
  std::iota(times.begin(), times.end(), 0);
  return times;
}

class ClassicSolvers : public OnBackEnd {
 protected:
  template <class T = float>
  Workspace<T> holding(const DenseMatrix<double>& truth, double known) {
    return {{}, device(), with_holes<T>(truth, known)};
  }

  DenseMatrix<double> planted_ = low_rank_matrix(210, 150, rank);
};

TEST_P(ClassicSolvers, LmafitRecoversAPlantedMatrix) {
  for (const double known : known_shares) {
    auto space = holding(planted_, known);
    const LowRankFit fit = fit_lmafit(space, {.rank = rank});
    EXPECT_TRUE(fit.outcome.converged);
    EXPECT_LT(error_of(fit.factors, planted_), 1e-3);
    // Without over-relaxation, a fifth of the cells takes hundreds of steps.
    EXPECT_LT(fit.outcome.sweeps, 80);
  }
}

TEST_P(ClassicSolvers, SvtRecoversAPlantedMatrixAndFindsItsRank) {
  for (const double known : known_shares) {
    auto space = holding(planted_, known);
    const LowRankFit fit = fit_svt(space, {.rank = 10});
    EXPECT_TRUE(fit.outcome.converged);
    EXPECT_LT(error_of(fit.factors, planted_), 1e-3);
    EXPECT_NEAR(fit.factors.left(0, rank), 0, 0.01);
  }
}

TEST_P(ClassicSolvers, SvtStopsAtItsRankOnNoisyCellsThatAreSpreadUnevenly) {
  DenseMatrix<float> values = with_holes<float>(with_noise(planted_, 0.05), 0.2);
  for (std::int64_t row = 0; row < 30; ++row) {
    for (std::int64_t column = 0; column < 150; ++column)
      values(row, column) = planted_(row, column);
  }
  Workspace<float> space({}, device(), values);
  const LowRankFit fit = fit_svt(space, {.rank = rank});
  EXPECT_TRUE(fit.outcome.converged);
  EXPECT_LT(error_of(fit.factors, planted_), 0.1);
}

TEST_P(ClassicSolvers, NmfRecoversAPlantedMatrixWithoutANegativeFactor) {
  const DenseMatrix<double> truth = non_negative_matrix(210, 150);
  const AlsSettings settings{.rank = rank, .ridge = 1e-3};
  for (const double known : known_shares) {
    auto space = holding(truth, known);
    const Factors factors = fit_nmf(space, settings).factors;
    EXPECT_LT(error_of(factors, truth), 5e-3);
    EXPECT_GE(std::ranges::min(factors.left.values), 0);
    EXPECT_GE(std::ranges::min(factors.right.values), 0);
    EXPECT_LT(error_of(fit_nmf_rows(space, settings, factors.right), truth), 5e-3);
  }
}

TEST_P(ClassicSolvers, SrmfWithoutSmoothingHasTheAnswerOfLeastSquares) {
  const DenseMatrix<double> noisy = with_noise(planted_, 0.1);
  const AlsSettings settings{
      .rank = rank, .ridge = 0.5, .offsets = true, .offset_ridge = 1, .tolerance = 1e-9};
  for (const double known : known_shares) {
    auto space = holding<double>(noisy, known);
    Completion<double> plain({}, device(), with_holes<double>(noisy, known));
    EXPECT_LT(
        error_of(fit_srmf(space, settings, {}).factors, product_of(plain.fit(settings).factors)),
        1e-3);
  }
}

TEST_P(ClassicSolvers, SrmfRecoversSmoothSeriesFromRowsTooThinForTheirRank) {
  const DenseMatrix<double> truth = smooth_matrix(600, 20);
  const std::vector<double> times = even_times(truth.rows);
  const AlsSettings settings{.rank = rank, .ridge = 0.02};
  auto space = holding(truth, 0.12);
  const Factors smooth = fit_srmf(space, settings, {1, times}).factors;
  EXPECT_LT(error_of(smooth, truth), 0.05);
  EXPECT_LT(error_of(fit_srmf_rows(space, settings, {1, times}, smooth.right), truth), 0.05);
  EXPECT_GT(error_of(fit_srmf(space, settings, {}).factors, truth), 0.3);
}

TEST_P(ClassicSolvers, AWarmStartGainsTheRanksThatItLacks) {
  const DenseMatrix<double> truth = non_negative_matrix(90, 70);
  auto space = holding<double>(truth, 0.6);
  const AlsSettings settings{.rank = rank, .ridge = 1e-3};
  const Factors start = fit_nmf(space, {.rank = 1}).factors;
  EXPECT_LT(error_of(fit_nmf(space, settings, &start).factors, truth), 5e-3);
  EXPECT_LT(error_of(fit_lmafit(space, settings, &start).factors, truth), 5e-3);
  EXPECT_LT(error_of(fit_srmf(space, settings, {}, &start).factors, truth), 5e-3);
}

TEST_P(ClassicSolvers, ZerosAndSingleLinesGiveFiniteFactors) {
  for (const DenseMatrix<double>& truth :
       {DenseMatrix<double>{4, 5, std::vector<double>(20)}, DenseMatrix<double>{1, 3, {1, 2, 3}},
        DenseMatrix<double>{3, 1, {1, 2, 3}}}) {
    auto space = holding(truth, 1);
    const std::vector<double> times = even_times(truth.rows);
    for (const LowRankFit& fit : {fit_nmf(space, {}), fit_lmafit(space, {}), fit_svt(space, {}),
                                  fit_srmf(space, {}, {1e-3, times})}) {
      EXPECT_LT(error_of(fit.factors, truth), 0.01);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, ClassicSolvers, all_back_ends(), back_end_name);

TEST(SpatialConstraint, TakesFromAColumnWhatItsNeighboursExplain) {
  const Factors factors{normal_matrix(30, 2, 1), normal_matrix(40, 2, 2)};
  const SparseMatrix constraint = spatial_constraint({}, factors, 1);
  ASSERT_EQ(constraint.rows, 40);
  for (std::int64_t row = 0; row < constraint.rows; ++row) {
    double rest = 0;
    double most = 0;
    for_known_in_row(constraint, row, [&](std::int64_t column, double weight) {
      rest += weight * factors.estimate(7, column);
      most = std::max(most, weight);
    });
    EXPECT_NEAR(rest, 0, 0.2);
    EXPECT_GE(most, 1);
  }
}

}  // namespace
}  // namespace gapless::testing

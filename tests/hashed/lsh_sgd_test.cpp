#include "hashed/lsh_sgd.hpp"

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "hashed/planted.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

DenseMatrix<double> estimates_of(const LshSgdFit& fit, std::int64_t rows, std::int64_t columns) {
  DenseMatrix<double> estimates{rows, columns, std::vector<double>(rows * columns, hole<>)};
  for (const PartFit& part : fit.parts) {
    for (std::int64_t row = 0; row < std::ssize(part.rows); ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        estimates(part.rows[row], column) = part.factors.estimate(row, column);
      }
    }
  }
  return estimates;
}

double error_of(const LshSgdFit& fit, const DenseMatrix<double>& truth) {
  return relative_error(estimates_of(fit, truth.rows, truth.columns).values, truth.values);
}

class LshSgd : public OnBackEnd {
 protected:
  LshSgdFit fit(const Matrix& values, int parts, const LshSgdSettings& settings) {
    return fit_lsh_sgd({}, device(), values, in_turn(row_count(values), parts), settings);
  }
};

TEST_P(LshSgd, AgreesWithTheReference) {
  struct Case {
    int rows, columns, rank, batch;
    double known;
  };
  const auto reference = open_reference_device();
  for (const auto [rows, columns, rank, batch, known] :
       {Case{40, 1100, 10, 1, 0.3}, Case{512, 300, 16, 1, 0.1}, Case{600, 40, 3, 1, 0.5},
        Case{60, 70, 20, 1, 0.5}, Case{60, 70, 40, 1, 0.5}, Case{70, 110, 128, 1, 0.3},
        Case{70, 30, 150, 1, 0.5}, Case{512, 300, 5, 6, 0.05}, Case{50, 40, 33, 14, 0.5},
        Case{30, 20, 140, 3, 0.5}}) {
    SCOPED_TRACE("rank " + std::to_string(rank));
    const Matrix values = with_holes<float>(planted(rows, columns, 3), known);
    const LshSgdSettings settings{
        .rank = rank, .batch = batch, .most_epochs = 2, .first_rate = 0.2 / batch};
    const LshSgdFit expected = fit_lsh_sgd({}, *reference, values, in_turn(rows, 2), settings);
    const LshSgdFit found = fit(values, 2, settings);
    for (int part = 0; part < 2; ++part) {
      const PartFit& wanted = expected.parts[part];
      const Factors& factors = found.parts[part].factors;
      ASSERT_LT(wanted.rollbacks, 2);
      EXPECT_NEAR(found.parts[part].loss / wanted.loss, 1, 1e-4);
      EXPECT_LT(relative_error(factors.left.values, wanted.factors.left.values), 1e-5);
      EXPECT_LT(relative_error(factors.right.values, wanted.factors.right.values), 1e-5);
    }
  }
}

TEST_P(LshSgd, RepeatsItsBytes) {
  const DenseMatrix<double> values = with_holes<double>(planted(300, 900, 3), 0.2);
  for (const int batch : {1, 3}) {
    const LshSgdSettings settings{.batch = batch, .most_epochs = 3};
    EXPECT_EQ(estimates_of(fit(values, 2, settings), 300, 900).values,
              estimates_of(fit(values, 2, settings), 300, 900).values);
  }
}

TEST_P(LshSgd, RecoversAPlantedMatrixOfTwoFamilies) {
  const DenseMatrix<double> truth = planted(160, 60, 3, 2);
  for (const int batch : {1, 10}) {
    const LshSgdFit found =
        fit(with_holes<double>(truth, 0.6), 2, {.rank = 4, .ridge = 1e-3, .batch = batch});
    EXPECT_LT(error_of(found, truth), 0.01) << batch;
  }
}

TEST_P(LshSgd, RecoversFromARateThatDiverges) {
  const DenseMatrix<double> truth = planted(80, 60, 3);
  const LshSgdFit found =
      fit(with_holes<double>(truth, 0.6), 1, {.rank = 4, .ridge = 1e-3, .first_rate = 1000});
  EXPECT_EQ(found.parts[0].first_rate, 1000);
  EXPECT_GE(found.parts[0].rollbacks, 8);
  EXPECT_LT(error_of(found, truth), 0.01);
}

TEST_P(LshSgd, SearchesForARateThatFitsTheBatch) {
  const Matrix values = with_holes<double>(planted(40, 30, 3), 0.6);
  const PartFit single = fit(values, 1, {.most_epochs = 1}).parts[0];
  const PartFit batched = fit(values, 1, {.batch = 32, .most_epochs = 1}).parts[0];
  EXPECT_LE(batched.first_rate, single.first_rate / 8);
  EXPECT_EQ(single.rollbacks + batched.rollbacks, 0);
  EXPECT_DOUBLE_EQ(single.last_rate, 1.05 * single.first_rate);
}

TEST_P(LshSgd, StopsOnceAnEpochGainsTooLittle) {
  const Matrix values = with_holes<double>(planted(40, 30, 2), 0.6);
  const PartFit loose = fit(values, 1, {.tolerance = 1e-2}).parts[0];
  EXPECT_TRUE(loose.converged);
  EXPECT_LT(loose.epochs, 50);
  const PartFit whole = fit(values, 1, {.tolerance = 0}).parts[0];
  EXPECT_FALSE(whole.converged);
  EXPECT_EQ(whole.epochs, 100);
  EXPECT_LT(whole.loss, loose.loss);
}

TEST_P(LshSgd, FallsBackOnMeansWhereAPartKnowsNothing) {
  constexpr double none = hole<>;
  const DenseMatrix<double> values{
      4, 3, {10, none, none, 20, 40, none, none, none, none, 30, 50, none}};
  const LshSgdFit found = fit_lsh_sgd({}, device(), values, {3, {0, 2, 0, 2}}, {.rank = 2});
  const DenseMatrix<double> estimates = estimates_of(found, 4, 3);
  EXPECT_NEAR(estimates(0, 1), 45, 1e-4);
  EXPECT_NEAR(estimates(2, 0), 20, 1e-4);
  EXPECT_NEAR(estimates(2, 1), 45, 1e-4);
  EXPECT_NEAR(estimates(3, 2), 30, 1e-4);
  EXPECT_EQ(found.parts[1].epochs, 0);
}

TEST_P(LshSgd, ReturnsAConstantAsItIs) {
  const DenseMatrix<double> truth{5, 4, std::vector<double>(20, -7.5)};
  EXPECT_EQ(error_of(fit(with_holes<double>(truth, 0.7), 9, {}), truth), 0);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, LshSgd, all_back_ends(), back_end_name);

TEST(LshSgdOnHost, GivesTheSameBytesAtAnyThreadCountAndLayout) {
  const DenseMatrix<double> values = with_holes<double>(planted(90, 1200, 3), 0.2);
  for (const int batch : {1, 3}) {
    const auto estimates = [&](int threads, const Matrix& matrix) {
      const auto device = open_cpu_device(threads, chosen_instructions());
      const LshSgdFit fit = fit_lsh_sgd({.threads = threads}, *device, matrix, in_turn(90, 5),
                                        {.batch = batch, .most_epochs = 5});
      return estimates_of(fit, 90, 1200).values;
    };
    EXPECT_EQ(estimates(1, values), estimates(8, values));
    EXPECT_EQ(estimates(1, values), estimates(2, to_sparse(values)));
  }
}

TEST(LshSgdOnHost, KeepsItsRateUpOverManyTiles) {
  const auto device = open_cpu_device(2, chosen_instructions());
  for (const DenseMatrix<double>& truth : {planted(1500, 100, 7), planted(80, 2500, 7)}) {
    const LshSgdFit fit = fit_lsh_sgd({}, *device, with_holes<double>(truth, 0.6),
                                      in_turn(truth.rows, 1), {.rank = 8});
    EXPECT_GT(fit.parts[0].last_rate, 0.05);
    EXPECT_LT(error_of(fit, truth), 0.01);
  }
}

TEST(LshSgdOnHost, RefusesWhatItCannotFit) {
  const auto device = open_reference_device();
  const Matrix values = planted(4, 3, 1);
  for (const LshSgdSettings& settings : std::vector<LshSgdSettings>{
           {.rank = 0}, {.ridge = -1}, {.batch = 0}, {.most_epochs = 0}, {.first_rate = hole<>}}) {
    EXPECT_THROW(fit_lsh_sgd({}, *device, values, in_turn(4, 2), settings), Error);
  }
  EXPECT_THROW(fit_lsh_sgd({}, *device, values, in_turn(3, 2), {}), Error);
  EXPECT_THROW(fit_lsh_sgd({}, *device, values, {2, {0, 1, 2, 0}}, {}), Error);
  EXPECT_THROW(fit_lsh_sgd({}, *device, with_holes<double>(planted(4, 3, 1), 0), in_turn(4, 2), {}),
               Error);
}

}  // namespace
}  // namespace gapless::testing

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "lowrank/layout.hpp"
#include "support/back_ends.hpp"
#include "support/factors.hpp"

namespace gapless::testing {
namespace {

constexpr std::array steps{AlsStep::exact, AlsStep::iterative};

using CompletionTest = OnBackEnd;

TEST_P(CompletionTest, RecoversRankTenFromHalfOfAMillionCellsToThirteenDigits) {
  const auto truth = low_rank_matrix(1000, 1000, 10);
  for (const AlsStep step : steps) {
    const auto fit =
        fit_on<double>(device(), truth, 0.5, {.rank = 10, .tolerance = 1e-14, .step = step});
    EXPECT_LT(error_of(fit.factors, truth), 1e-13);
    EXPECT_TRUE(fit.outcome.converged);
    EXPECT_EQ(fit.outcome.step, step);
    EXPECT_LE(fit.outcome.sweeps, 15);
  }
}

TEST_P(CompletionTest, StopsNearTheTolerance) {
  const auto truth = low_rank_matrix(700, 500, 12);
  for (const double tolerance : {1e-2, 1e-4, 1e-5}) {
    const auto fit = fit_on<float>(
        device(), truth, 0.5, {.rank = 12, .tolerance = tolerance, .step = AlsStep::iterative});
    EXPECT_LT(error_of(fit.factors, truth), 1.5 * tolerance);
    EXPECT_GT(error_of(fit.factors, truth), tolerance / 100);
  }
}

TEST_P(CompletionTest, StopsAtThePrecisionWhenTheToleranceIsBeyondIt) {
  const auto truth = low_rank_matrix(300, 200, 5);
  for (const AlsStep step : steps) {
    const auto fit =
        fit_on<float>(device(), truth, 0.5, {.rank = 5, .tolerance = 1e-12, .step = step});
    EXPECT_LT(error_of(fit.factors, truth), 1e-6);
    EXPECT_LT(fit.outcome.sweeps, 25);
  }
}

TEST_P(CompletionTest, RecoversSingularValuesThatSpanTwoDigits) {
  const auto truth = low_rank_matrix(400, 300, 5, 0.3);
  for (const AlsStep step : steps) {
    const auto fit =
        fit_on<double>(device(), truth, 0.5, {.rank = 5, .tolerance = 1e-10, .step = step});
    EXPECT_LT(error_of(fit.factors, truth), 1e-9);
  }
}

// Asked for all at once and without a ridge, the weakest factors may settle on single cells.
TEST_P(CompletionTest, RecoversSingularValuesThatSpanFourDigitsOneRankAtATime) {
  const auto truth = low_rank_matrix(400, 300, 5, 0.1);
  Completion<double> completion({}, device(), with_holes<double>(truth, 0.5));
  for (const AlsStep step : steps) {
    Factors factors;
    for (int rank = 1; rank <= 5; ++rank) {
      factors =
          completion
              .fit({.rank = rank, .tolerance = 1e-10, .step = step}, rank > 1 ? &factors : nullptr)
              .factors;
    }
    EXPECT_LT(error_of(factors, truth), 1e-9);
  }
}

TEST_P(CompletionTest, TakesTheSparseLayoutForFewKnownCells) {
  const auto truth = low_rank_matrix(900, 800, 4);
  Completion<double> completion({}, device(), with_holes<double>(truth, 0.06));
  EXPECT_TRUE(completion.is_sparse());
  for (const AlsStep step : steps) {
    EXPECT_LT(
        error_of(completion.fit({.rank = 4, .tolerance = 1e-10, .step = step}).factors, truth),
        1e-8);
  }
  EXPECT_FALSE(
      Completion<float>({}, device(), to_sparse(with_holes<double>(truth, 0.5))).is_sparse());
}

TEST_P(CompletionTest, FindsOffsetsBesideTheFactors) {
  auto truth = low_rank_matrix(300, 260, 3);
  for (std::int64_t row = 0; row < truth.rows; ++row) {
    for (std::int64_t column = 0; column < truth.columns; ++column) {
      truth(row, column) += std::sin(row) + 2 * std::cos(3.0 * column) + 1;
    }
  }
  for (const AlsStep step : steps) {
    const auto fit = fit_on<double>(device(), truth, 0.5,
                                    {.rank = 3, .offsets = true, .tolerance = 1e-11, .step = step});
    EXPECT_LT(error_of(fit.factors, truth), 1e-9);
    EXPECT_EQ(fit.factors.left(7, 4), 1);
    EXPECT_EQ(fit.factors.right(7, 3), 1);
  }
}

// With every cell known, a ridge is known to shrink each singular value by its own size.
TEST_P(CompletionTest, ARidgeShrinksTheSingularValue) {
  auto truth = low_rank_matrix(90, 70, 1);
  double squares = 0;
  for (const double value : truth.values) squares += value * value;
  for (const AlsStep step : steps) {
    const auto fit = fit_on<double>(device(), truth, 1,
                                    {.rank = 2, .ridge = 5, .tolerance = 1e-12, .step = step});
    EXPECT_NEAR(error_of(fit.factors, truth), 5 / std::sqrt(squares), 1e-6);
  }
}

TEST_P(CompletionTest, BothStepsReachTheFitOfTheReferenceOnNoisyCells) {
  const auto noisy = with_noise(low_rank_matrix(200, 150, 6, 0.7), 0.2);
  AlsSettings settings{
      .rank = 6, .ridge = 2, .offsets = true, .offset_ridge = 1, .tolerance = 1e-10};
  const auto expected =
      product_of(fit_on<double>(*open_reference_device(), noisy, 0.4, settings).factors);
  for (const AlsStep step : steps) {
    settings.step = step;
    EXPECT_LT(error_of(fit_on<double>(device(), noisy, 0.4, settings).factors, expected), 1e-4);
    EXPECT_LT(error_of(fit_on<float>(device(), noisy, 0.4, settings).factors, expected), 1e-3);
  }
}

TEST_P(CompletionTest, StaysFiniteWhereLinesHaveFewerCellsThanTheRank) {
  const auto noisy = with_noise(low_rank_matrix(80, 70, 3), 0.1);
  auto cells = with_holes<float>(noisy, 0.3);
  for (std::int64_t row = 0; row < cells.rows; ++row) cells(row, 5) = hole<float>;
  cells(0, 0) = 300;
  for (const AlsStep step : steps) {
    const auto fit =
        Completion<float>({}, device(), cells).fit({.rank = 40, .max_sweeps = 20, .step = step});
    EXPECT_TRUE(std::isfinite(error_of(fit.factors, noisy)));
    EXPECT_LT(fit.outcome.residual, 0.01);
  }
}

TEST_P(CompletionTest, FitsRankFiveHundredAndTwelve) {
  const auto whole = low_rank_matrix(530, 520, 512);
  for (const AlsStep step : steps) {
    if (step == AlsStep::exact && GetParam() == "baseline") continue;  // Too slow to be worth it.
    const auto fit =
        fit_on<float>(device(), whole, 0.3, {.rank = 512, .max_sweeps = 1, .step = step});
    const auto product = product_of(fit.factors);
    auto known = with_holes<double>(whole, 0.3).values;
    for (std::size_t index = 0; index < known.size(); ++index) {
      if (std::isnan(known[index])) known[index] = product.values[index];
    }
    EXPECT_LT(relative_error(product.values, known), 0.2);
  }
}

TEST_P(CompletionTest, GrowsFromTheFactorsOfALowerRank) {
  const auto truth = low_rank_matrix(300, 200, 8);
  Completion<float> completion({}, device(), with_holes<float>(truth, 0.5));
  const auto low = completion.fit({.rank = 3, .ridge = 0.01, .offsets = true});
  const AlsSettings full{.rank = 8, .ridge = 0.01, .offsets = true};
  const auto grown = completion.fit(full, &low.factors);
  EXPECT_GT(error_of(low.factors, truth), 0.5);
  EXPECT_LT(error_of(grown.factors, truth), 1e-3);
  EXPECT_LE(completion.fit(full, &grown.factors).outcome.sweeps, 2);
}

TEST_P(CompletionTest, FitsNewRowsToAGivenRightFactor) {
  const Factors truth{normal_matrix(40, 5, 1), normal_matrix(90, 5, 2)};
  Completion<double> completion({}, device(), with_holes<double>(product_of(truth), 0.4));
  EXPECT_LT(
      relative_error(completion.fit_rows({.rank = 5}, truth.right).left.values, truth.left.values),
      1e-12);
}

TEST_P(CompletionTest, FitsZerosAndNothingAtAll) {
  for (const float value : {0.0F, hole<float>}) {
    const DenseMatrix<float> cells{3, 4, std::vector(12, value)};
    const auto fit = Completion<float>({}, device(), cells).fit({.rank = 2, .offsets = true});
    EXPECT_EQ(product_of(fit.factors).values, std::vector(12, 0.0));
  }
}

TEST_P(CompletionTest, GivesTheSameBytesEveryTime) {
  const auto noisy = with_noise(low_rank_matrix(600, 500, 6), 0.1);
  for (const AlsStep step : steps) {
    const AlsSettings settings{.rank = 6, .ridge = 1, .step = step};
    EXPECT_EQ(fit_on<float>(device(), noisy, 0.5, settings).factors.left.values,
              fit_on<float>(device(), noisy, 0.5, settings).factors.left.values);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, CompletionTest, all_back_ends(), back_end_name);

TEST(Completion, GivesTheSameBytesAtAnyNumberOfThreads) {
  const auto noisy = with_noise(low_rank_matrix(600, 500, 6), 0.1);
  for (const double known : {0.1, 0.5}) {
    for (const AlsStep step : steps) {
      const auto left_at = [&](int threads) {
        return fit_on<float>(*open_cpu_device(threads, chosen_instructions()), noisy, known,
                             {.rank = 6, .ridge = 1, .offsets = true, .step = step})
            .factors.left.values;
      };
      EXPECT_EQ(left_at(1), left_at(2));
      EXPECT_EQ(left_at(1), left_at(8));
    }
  }
}

TEST(Completion, StopsWhenAsked) {
  int asked = 0;
  const Context context{.should_stop = [&] { return ++asked == 2; }};
  const auto device = open_reference_device();
  Completion<float> completion(context, *device,
                               with_holes<float>(low_rank_matrix(50, 40, 3), 0.5));
  EXPECT_THROW(completion.fit({.rank = 3}), Error);
  EXPECT_EQ(asked, 2);
}

}  // namespace
}  // namespace gapless::testing

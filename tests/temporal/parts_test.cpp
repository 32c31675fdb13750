#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "support/series.hpp"
#include "temporal/bands.hpp"
#include "temporal/blend.hpp"
#include "temporal/folds.hpp"
#include "temporal/groups.hpp"

namespace gapless::temporal {
namespace {

constexpr float none = hole<float>;

TEST(Simple, InterpolatesAndHoldsTheEnds) {
  std::vector series{none, 1.0F, none, none, 4.0F, none};
  interpolate(series, 0);
  EXPECT_EQ(series, (std::vector{1.0F, 1.0F, 2.0F, 3.0F, 4.0F, 4.0F}));
}

TEST(Simple, TakesTheMedianOfEachSlot) {
  const std::vector series{1.0F, none, 5.0F, 100.0F, none, 7.0F, 2.0F};
  EXPECT_EQ(median_profile(series, 3, 0), (std::vector{2.0F, 4.0F, 6.0F}));
}

TEST(Bands, StoreEachWaveOnceAndKeepTheEndsApart) {
  for (const int period : {0, 2, 7, 97, 288}) {
    const Bands bands(1000, period);
    EXPECT_GE(bands.length, 1000 + std::max(period, 16));
    std::vector<std::int32_t> rows(bands.length);
    std::iota(rows.begin(), rows.end(), 0);
    EXPECT_TRUE(std::ranges::is_permutation(bands.wave_rows, rows));
    EXPECT_EQ(bands.coarse_starts.back(), bands.length);
  }
}

TEST(Groups, GatherSeriesThatMoveTogether) {
  const auto shared = testing::normal_matrix<float>(600, 2, 1);
  auto grid = testing::normal_matrix<float>(600, 512, 2);
  for (std::int64_t index = 0; index < std::ssize(grid.values); ++index) {
    grid.values[index] += 10 + shared(index / 512, index % 2);
  }
  const std::vector<Group> groups = form_groups({}, grid);
  ASSERT_EQ(groups.size(), 2U);
  for (const std::int64_t member : groups[0].members)
    EXPECT_EQ(member % 2, groups[0].members[0] % 2);
}

TEST(Blend, FavoursTheBetterCandidateAndOnlyAllowedOnes) {
  const Habit habit;
  const Random random(1, 1);
  std::vector<Example> examples(20'000, {{.habit = &habit}, 5});
  for (std::size_t index = 0; index < examples.size(); ++index) {
    auto& candidates = examples[index].evidence.candidates;
    candidates[0] = static_cast<float>(5 + random.normal(2 * index));
    candidates[1] = static_cast<float>(5 + 2 * random.normal(2 * index + 1));
    candidates[2] = 5;
  }
  const Blend blend = learn_blend(2, examples, Candidates(0b11));
  EXPECT_NEAR(blend.shares[0], 0.8, 0.02);  // In inverse proportion to the variances.
  EXPECT_NEAR(blend.shares[0] + blend.shares[1], 1, 1e-5);
}

TEST(Trees, LearnAnInteractionAndNotNoise) {
  constexpr std::int64_t count = 4000;
  const Random random(1, 1);
  Binned examples{count, 3, std::vector<std::uint8_t>(3 * count)};
  for (std::size_t index = 0; index < examples.bins.size(); ++index)
    examples.bins[index] = random.bits(index) % bin_count;
  std::vector<std::uint64_t> hashes(count);
  std::iota(hashes.begin(), hashes.end(), 0);
  const Folds folds(examples, hashes, 2);
  const auto unseen_error = [&](auto target_of) {
    std::vector<float> targets(count);
    for (std::int64_t index = 0; index < count; ++index) targets[index] = target_of(index);
    std::vector<float> unseen;
    folds.grow({}, targets, std::vector(count, 1.0F), {60, 0.3F}, random, unseen);
    return testing::relative_error(unseen, targets);
  };
  EXPECT_LT(unseen_error([&](auto index) {
              return examples.feature(0)[index] > 20 && examples.feature(2)[index] < 40 ? 2.0F
                                                                                        : -1.0F;
            }),
            0.15);
  EXPECT_NEAR(
      unseen_error([](auto index) { return static_cast<float>(Random(3, 3).normal(index)); }), 1,
      0.01);
}

}  // namespace
}  // namespace gapless::temporal

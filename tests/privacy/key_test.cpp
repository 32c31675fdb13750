#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <span>

#include "gapless/error.hpp"
#include "privacy/key_file.hpp"
#include "privacy/public_vectors.hpp"
#include "support/folder.hpp"
#include "support/matrices.hpp"

namespace gapless::privacy {
namespace {

using namespace gapless::testing;

class KeyFile : public InFolder {};

TEST(Key, WeightsLieOnTheSimplexWithTheOwnWeightInTheMiddle) {
  constexpr int columns = 4000;
  const Masked masked = mask({}, {}, {normal_matrix(10, columns, 1)});
  const Key& key = masked.key.parts().key;
  Moments own;
  Moments first_share;
  for (std::int64_t column = 0; column < columns; ++column) {
    const std::span shares(&key.shares(column, 0), usual_vector_count);
    EXPECT_GT(std::ranges::min(shares), 0);
    EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), key.own_weights[column]), 1, 1e-15);
    own.add(key.own_weights[column]);
    first_share.add(shares[0] / (1 - key.own_weights[column]));
  }
  EXPECT_NEAR(own.min(), 0.255, 0.005);
  EXPECT_NEAR(own.max(), 0.745, 0.005);
  // A share of an even point on the simplex follows Beta(1, 3).
  EXPECT_NEAR(first_share.mean(), 0.25, 0.025);
  EXPECT_NEAR(first_share.scatter() / columns, 3.0 / 80, 0.008);
}

TEST(Key, ACorruptCellDoesNotSetTheScale) {
  DenseMatrix<double> cells = normal_matrix(300, 5, 1);
  cells(17, 2) = 1e9;
  const Masked masked = mask({}, {}, {cells});
  for (const double scale : masked.key.parts().key.scales) EXPECT_NEAR(scale, 1, 0.2);
}

TEST(Key, WitnessesComeFromManyRowsAndColumns) {
  const Masked masked = mask({}, {}, {normal_matrix(640, 100, 1)});
  SparseMatrix witnesses = masked.key.parts().key.first.witnesses;
  const auto distinct = [](auto& list) {
    std::ranges::sort(list);
    return std::ranges::unique(list).begin() - list.begin();
  };
  EXPECT_GT(distinct(witnesses.row_starts), 50);
  EXPECT_GT(distinct(witnesses.column_indices), 30);
}

TEST(RandomVectors, NoRowIsWeakAndMoreRowsChangeNone) {
  for (const int count : {1, 4}) {
    const PublicVectors few = random_vectors(10, count, 7);
    const PublicVectors many = random_vectors(50'000, count, 7);
    EXPECT_TRUE(std::equal(few.values.begin(), few.values.end(), many.values.begin()));
    EXPECT_LT(relative_error(normalised_vectors(many).values, many.values), 0.02);
  }
}

TEST_F(KeyFile, RunsThatRaceToMakeItAllUseTheOneThatStays) {
  const Table table{normal_matrix(2000, 50, 1)};
  const MaskOptions options{.key_file = folder_ / "my.key"};
  std::vector<std::future<Masked>> runs(6);
  for (auto& run : runs)
    run = std::async(std::launch::async, [&] { return mask({.threads = 1}, options, table); });
  for (auto& run : runs) {
    const Masked masked = run.get();
    EXPECT_EQ(masked.key.parts().key.own_weights, load_key({}, options.key_file).own_weights);
  }
  EXPECT_EQ(files(), 1);
}

TEST_F(KeyFile, AFullDiskLeavesNone) {
  fill_the_disk_at(100);
  EXPECT_THROW(mask({}, {.key_file = folder_ / "my.key"}, {normal_matrix(20, 20, 1)}), Error);
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace gapless::privacy

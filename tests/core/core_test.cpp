#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace gapless {
namespace {

TEST(Parallel, VisitsEachIndexOnce) {
  std::vector<int> visits(1000);
  parallel_ranges(3, 1000, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) ++visits[index];
  });
  EXPECT_EQ(visits, std::vector(1000, 1));
}

TEST(Parallel, PassesOnTheFailureOfTheFirstTask) {
  try {
    parallel_for(4, 500, [](std::int64_t index) {
      if (index >= 123) throw std::runtime_error(std::to_string(index));
    });
    FAIL() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "123");
  }
}

TEST(Random, NormalNumbersHaveMeanZeroAndVarianceOne) {
  constexpr int count = 100'000;
  const Random random(1, 2);
  double sum = 0;
  double squares = 0;
  for (int index = 0; index < count; ++index) {
    sum += random.normal(index);
    squares += random.normal(index) * random.normal(index);
  }
  EXPECT_NEAR(sum / count, 0, 0.02);
  EXPECT_NEAR(squares / count, 1, 0.02);
}

TEST(Random, SeedsAndStreamsDiffer) {
  EXPECT_NE(Random(1, 2).bits(0), Random(2, 1).bits(0));
  EXPECT_NE(Random(1, 2).bits(0), Random(1, 3).bits(0));
}

TEST(Cells, AStoredZeroIsKnownAndAnAbsentCellIsNot) {
  const Matrix matrix = SparseMatrix{2, 3, {0, 1, 2}, {2, 0}, {0.0, 5.0}};
  EXPECT_EQ(known_count(matrix), 2);
  EXPECT_EQ(value_at(matrix, 0, 2), 0);
  EXPECT_TRUE(std::isnan(value_at(matrix, 0, 0)));
}

}  // namespace
}  // namespace gapless

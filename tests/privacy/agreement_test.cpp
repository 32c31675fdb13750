#include <gtest/gtest.h>

#include "gapless/error.hpp"
#include "gapless/masking.hpp"
#include "support/matrices.hpp"

namespace gapless {
namespace {

using namespace gapless::testing;

TEST(Agreement, AnotherKeyWithTheSameVectorsNeverPasses) {
  for (const auto& [columns, count] : {std::pair{5, 4}, {16, 2}, {16, 4}, {16, 20}}) {
    const Table table{normal_matrix(60, columns, 1)};
    const MaskOptions options{.vectors = normal_matrix(60, count, 2)};
    for (int trial = 0; trial < 200; ++trial) {
      EXPECT_THROW(unmask({}, mask({}, options, table).key, mask({}, options, table).values, table),
                   Error);
    }
  }
}

TEST(Agreement, AnotherKeyWithOneVectorNeverPasses) {
  const Table table{normal_matrix(30, 8, 1)};
  for (const MaskOptions& options :
       {MaskOptions{.vectors = normal_matrix(30, 1, 2)}, MaskOptions{.vector_count = 1}}) {
    for (int trial = 0; trial < 2000; ++trial) {
      EXPECT_THROW(unmask({}, mask({}, options, table).key, mask({}, options, table).values, table),
                   Error);
    }
  }
}

TEST(Agreement, AKeyForAnotherShapeIsRefused) {
  const Table table{normal_matrix(30, 6, 1)};
  const MaskKey other = mask({}, {}, {normal_matrix(20, 6, 1)}).key;
  EXPECT_THROW(unmask({}, other, table.values, table), Error);
}

TEST(Agreement, AnInfiniteFillIsRefused) {
  DenseMatrix<double> given = normal_matrix(30, 6, 1);
  given(3, 3) = hole<>;
  Masked masked = mask({}, {}, {given});
  std::get<DenseMatrix<double>>(masked.values)(3, 3) = HUGE_VAL;
  EXPECT_THROW(unmask({}, masked.key, masked.values, {given}), Error);
}

}  // namespace
}  // namespace gapless

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "advice/converted.hpp"
#include "backends/reference/reference.hpp"
#include "core/random.hpp"
#include "gapless/error.hpp"
#include "support/back_ends.hpp"

namespace gapless {
namespace {

/// Each row holds `length(row)` columns, `stride` apart, from near the diagonal on.
SparseMatrix strided(std::int64_t rows, std::int64_t columns, int stride,
                     const std::function<std::int64_t(std::int64_t)>& length) {
  SparseMatrix matrix{rows, columns, {0}};
  const Random random(1, 0);
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t count = std::min(length(row), columns / stride);
    const std::int64_t first =
        std::clamp<std::int64_t>(row - count / 2, 0, columns - count * stride);
    for (std::int64_t place = 0; place < count; ++place) {
      matrix.column_indices.push_back(static_cast<std::int32_t>(first + place * stride));
      matrix.values.push_back(random.uniform(matrix.values.size()) - 0.5);
    }
    matrix.row_starts.push_back(std::ssize(matrix.values));
  }
  return matrix;
}

std::int64_t longest_row(const SparseMatrix& matrix) {
  std::int64_t longest = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    longest = std::max(longest, matrix.row_starts[row + 1] - matrix.row_starts[row]);
  }
  return longest;
}

std::vector<double> product_on(Device& device, const SparseMatrix& matrix, SparseFormat format,
                               std::int64_t width) {
  std::vector<double> host_x(matrix.columns);
  for (std::int64_t at = 0; at < matrix.columns; ++at) host_x[at] = Random(2, 0).uniform(at);
  const Buffer<double> x(device, host_x);
  const std::vector<double> poison(matrix.rows, std::nan(""));
  Buffer<double> y(device, matrix.rows);
  const DeviceCsr csr(device, matrix, matrix.values);
  const ConvertedMatrix converted(device, matrix, csr, format, width);
  for (int turn = 0; turn < 2; ++turn) {  // The first must leave nothing behind.
    y.upload(poison);
    converted.multiply(x.data(), y.data());
  }
  return y.download();
}

void expect_every_format_to_agree(Device& device, const SparseMatrix& matrix) {
  const auto reference = open_reference_device();
  const std::vector<double> expected = product_on(*reference, matrix, SparseFormat::csr, 0);
  for (const SparseFormat format : {SparseFormat::coo, SparseFormat::csr, SparseFormat::ell,
                                    SparseFormat::hyb, SparseFormat::dia}) {
    const std::vector<double> found =
        product_on(device, matrix, format, format == SparseFormat::hyb ? 3 : longest_row(matrix));
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
      ASSERT_NEAR(found[row], expected[row], 1e-11) << words::name(format) << ", row " << row;
    }
  }
}

class Products : public testing::OnBackEnd {};

TEST_P(Products, ShortAndEmptyRows) {
  expect_every_format_to_agree(device(), strided(20011, 20000, 3, [](auto row) {
                                 return row > 2000 && row < 5000 ? 0 : row % 11;
                               }));
}

TEST_P(Products, LongRowsAmongShortOnes) {
  expect_every_format_to_agree(
      device(), strided(701, 1500, 1, [](auto row) { return row % 97 == 5 ? 2 * row : row % 3; }));
  expect_every_format_to_agree(device(), strided(300, 400, 1, [](auto row) { return row; }));
}

TEST_P(Products, RowsOfSeveralTiles) {
  const std::int64_t lengths[] = {0, 40001, 1024, 1025, 2, 16384, 0};
  expect_every_format_to_agree(device(),
                               strided(7, 40001, 1, [&](auto row) { return lengths[row]; }));
}

TEST_P(Products, NarrowAndEmptyMatrices) {
  expect_every_format_to_agree(device(), strided(200, 3, 1, [](auto row) { return row % 4; }));
  expect_every_format_to_agree(device(), strided(1, 1, 1, [](auto) { return 1; }));
  expect_every_format_to_agree(device(), strided(5, 0, 1, [](auto) { return 0; }));
  expect_every_format_to_agree(device(), strided(0, 4, 1, [](auto) { return 0; }));
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Products, ::testing::Values("baseline", "cuda"),
                         testing::back_end_name);

TEST(ReferenceProducts, GiveTheProductThatWasWorkedOut) {
  const SparseMatrix matrix{3, 4, {0, 2, 2, 5}, {0, 3, 0, 1, 2}, {1, 2, 3, 4, 5}};
  const auto device = open_reference_device();
  const auto x = [](int at) { return Random(2, 0).uniform(at); };
  const std::vector<double> y = product_on(*device, matrix, SparseFormat::csr, 0);
  EXPECT_DOUBLE_EQ(y[0], x(0) + 2 * x(3));
  EXPECT_EQ(y[1], 0);
  EXPECT_DOUBLE_EQ(y[2], 3 * x(0) + 4 * x(1) + 5 * x(2));
  expect_every_format_to_agree(*device, strided(40, 30, 2, [](auto row) { return row % 7; }));
}

TEST(AdviseFormat, TakesAPatternAndRefusesABrokenMatrix) {
  SparseMatrix matrix = strided(50000, 50000, 1, [](auto) { return 3; });
  matrix.values.clear();
  EXPECT_EQ(advise_format({}, {}, matrix).hyb_width, 3);
  EXPECT_THROW(advise_format({}, {}, {2, 2, {0, 5, 1}, {0}, {0.0}}), Error);
}

TEST(AdviseFormat, StopsWhileItMeasures) {
  bool has_begun = false;
  const Context context{
      .progress = [&](const Progress& at) { has_begun |= at.stage == "timing formats"; },
      .should_stop = [&] { return has_begun; }};
  EXPECT_THROW(advise_format(context, {.measure = true}, strided(9, 9, 1, [](auto) { return 2; })),
               Error);
}

}  // namespace
}  // namespace gapless

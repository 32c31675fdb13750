#include "privacy/mixer.hpp"

#include <gtest/gtest.h>

#include "backends/reference/reference.hpp"
#include "support/back_ends.hpp"
#include "support/matrices.hpp"

namespace gapless::privacy {
namespace {

using namespace gapless::testing;

class Mixing : public OnBackEnd {};

double masked_by_formula(const MaskKey::Parts& parts, std::int64_t row, std::int64_t column,
                         double value) {
  const Key& key = parts.key;
  double masked = key.own_weights[column] * value / key.scales[column];
  for (int vector = 0; vector < key.vector_count(); ++vector)
    masked += parts.vectors(row, vector) * key.shares(column, vector);
  return masked;
}

std::vector<double> known_values(const Matrix& matrix) {
  std::vector<double> values;
  for_each_known(matrix, [&](auto, auto, double value) { values.push_back(value); });
  return values;
}

std::vector<double> masked_by_formula(const MaskKey& key, const Matrix& matrix) {
  std::vector<double> values;
  for_each_known(matrix, [&](auto row, auto column, double value) {
    values.push_back(masked_by_formula(key.parts(), row, column, value));
  });
  return values;
}

template <class T>
void check_dense(Device& device, const DenseMatrix<T>& given, int count, double tolerance) {
  const MaskKey key = mask({}, {.vector_count = count}, {given}).key;
  const Buffer<T> cells(device, given.values);
  const auto held = [&] {
    return known_values(DenseMatrix<T>{given.rows, given.columns, cells.download()});
  };
  Mixer(device, key.parts(), Direction::mask).mix(cells.data());
  EXPECT_LT(relative_error(held(), masked_by_formula(key, given)), tolerance);
  Mixer(device, key.parts(), Direction::unmask).mix(cells.data());
  EXPECT_LT(relative_error(held(), known_values(given)), tolerance);
}

TEST_P(Mixing, DenseCellsFollowTheFormulaAndComeBack) {
  const auto reference = open_reference_device();
  for (const auto& [rows, columns, count] :
       {std::tuple{3, 9, 1}, {64, 1, 4}, {203, 517, 4}, {45, 33, 20}, {77, 300, 11}}) {
    const DenseMatrix<double> whole = normal_matrix(rows, columns, 1);
    for (Device* tested : {&device(), reference.get()}) {
      check_dense(*tested, with_holes<double>(whole, 0.6), count, 1e-14);
      check_dense(*tested, with_holes<float>(whole, 0.6), count, 1e-6);
    }
  }
}

TEST_P(Mixing, SparseCellsFollowTheFormulaAndComeBack) {
  const DenseMatrix<double> dense = with_holes<double>(normal_matrix(21, 300, 1), 0.3);
  SparseMatrix given{dense.rows, dense.columns, {0}};
  for (std::int64_t row = 0; row < dense.rows; ++row) {
    for_known_in_row(dense, row, [&](std::int64_t column, double value) {
      if (column >= row * row) return;  // Rows have from no entry to more than a warp.
      given.column_indices.push_back(static_cast<std::int32_t>(column));
      given.values.push_back(value);
    });
    given.row_starts.push_back(std::ssize(given.values));
  }
  const MaskKey key = mask({}, {.vector_count = 5}, {given}).key;
  const Buffer<std::int64_t> starts(device(), given.row_starts);
  const Buffer<std::int32_t> indices(device(), given.column_indices);
  const Buffer<double> values(device(), given.values);
  Mixer(device(), key.parts(), Direction::mask).mix(starts.data(), indices.data(), values.data());
  EXPECT_LT(relative_error(values.download(), masked_by_formula(key, given)), 1e-14);
  Mixer(device(), key.parts(), Direction::unmask).mix(starts.data(), indices.data(), values.data());
  EXPECT_LT(relative_error(values.download(), given.values), 1e-14);
}

// The steps are compiled once for the CPU, whatever its instructions.
INSTANTIATE_TEST_SUITE_P(BackEnds, Mixing, ::testing::Values("baseline", "cuda"), back_end_name);

}  // namespace
}  // namespace gapless::privacy

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "kernels/mirror.hpp"
#include "plain_pursuit.hpp"
#include "pursuit/solver.hpp"
#include "support/back_ends.hpp"
#include "support/matrices.hpp"

namespace gapless::testing {
namespace {

using Dense = DenseMatrix<double>;

Dense of_rank(int rank, std::int64_t rows, std::int64_t columns) {
  const Dense left = normal_matrix(rows, rank, 1);
  const Dense right = normal_matrix(columns, rank, 2);
  Dense matrix{rows, columns, std::vector<double>(rows * columns)};
  for (std::int64_t index = 0; index < rows * columns; ++index) {
    for (int place = 0; place < rank; ++place) {
      matrix.values[index] += left(index / columns, place) * right(index % columns, place);
    }
  }
  return matrix;
}

/// With a tenth of the cells missing, and spikes of up to `size` in 3%.
Dense damaged(const Dense& clean, double size) {
  Dense matrix = with_holes<double>(clean, 0.9);
  const Random random(3, 0);
  for (std::size_t index = 0; index < matrix.values.size(); ++index) {
    if (random.uniform(2 * index) < 0.03)
      matrix.values[index] += size * (2 * random.uniform(2 * index + 1) - 1);
  }
  return matrix;
}

std::vector<double> cells_of(const LowRankPart& part, double unit = 1) {
  std::vector<double> cells;
  for (std::int64_t row = 0; row < part.left.rows; ++row) {
    for (std::int64_t column = 0; column < part.right.rows; ++column)
      cells.push_back(part(row, column) / unit);
  }
  return cells;
}

LowRankPart solve(Device& device, const Dense& matrix, const PursuitOptions& options = {}) {
  const Mirror<double> values(device, matrix.values);
  return pursue_on({}, device, options,
                   {nullptr, values.data(), matrix.rows, matrix.columns, matrix.columns});
}

class Pursuit : public OnBackEnd {};
INSTANTIATE_TEST_SUITE_P(BackEnds, Pursuit, all_back_ends(), back_end_name);

TEST_P(Pursuit, ReachesTheOptimumOfAPlainSolver) {
  Dense matrix = damaged(of_rank(2, 30, 9), 10);
  const Dense noise = normal_matrix(30, 9, 4);
  for (std::size_t at = 0; at < noise.values.size(); ++at)
    matrix.values[at] += noise.values[at] / 5;
  const auto reference = open_reference_device();
  for (const double size : {0.0, 0.3}) {
    const Dense optimum = plain_pursuit(matrix, 0.25, size, 1500);
    const PursuitOptions options{.alpha = 0.25, .noise = size, .tolerance = 1e-6};
    for (Device* solver : {&device(), reference.get()}) {
      EXPECT_LT(relative_error(cells_of(solve(*solver, matrix, options)), optimum.values), 1e-4);
    }
  }
}

TEST_P(Pursuit, RecoversTallWideAndSquareMatrices) {
  for (const auto& [rank, rows, columns] : {std::array{2, 700, 70}, {2, 70, 700}, {14, 280, 280}}) {
    const Dense clean = of_rank(rank, rows, columns);
    const LowRankPart part = solve(device(), damaged(clean, 1e6));
    EXPECT_TRUE(part.converged);
    EXPECT_LT(relative_error(cells_of(part), clean.values), 1e-4) << rows << " x " << columns;
  }
}

TEST_P(Pursuit, FillsTheHoleAndFlagsOnlyTheSpikeAtAnyScale) {
  for (const double unit : {1e-200, 1.0, 1e200}) {
    Dense clean{20, 10, {}};
    for (int row = 5; row < 25; ++row) {
      for (int column = 5; column < 15; ++column) clean.values.push_back(row * column);
    }
    Dense matrix = clean;
    matrix(3, 4) = hole<>;
    matrix(7, 2) += 500;
    for (double& value : matrix.values) value *= unit;
    const LowRankPart part = solve(device(), matrix);
    EXPECT_EQ(part.rank(), 1);
    const std::vector<double> cells = cells_of(part, unit);
    for (int at = 0; at < 200; ++at) EXPECT_NEAR(cells[at], clean.values[at], 0.05) << at;
  }
}

TEST_P(Pursuit, LearnsADictionaryFromFramesThatLieOneAfterAnother) {
  constexpr int frames = 40;
  constexpr int pixels = 900;
  const Dense clean = of_rank(1, frames, pixels);
  const DenseMatrix<float> film = with_holes<float>(damaged(clean, 20), 1);
  const Mirror<float> values(device(), film.values);
  const LowRankPart part =
      pursue_on({}, device(), {.max_rank = 1}, {values.data(), nullptr, pixels, frames, 1, pixels});
  const DenseMatrix<float>& dictionary = part.left;
  ASSERT_EQ(dictionary.columns, 1);
  std::vector<double> lengths(pixels);
  for (int at = 0; at < frames * pixels; ++at) {
    lengths[at % pixels] = std::hypot(lengths[at % pixels], clean.values[at]);
  }
  std::vector<double> sizes;
  sizes.reserve(pixels);
  for (const float value : dictionary.values) sizes.push_back(part.scale * std::abs(value));
  EXPECT_LT(relative_error(sizes, lengths), 0.01);
}

TEST(PursuitOnCpu, TakesMemoryNearTheSizeOfTheInputAndAnyThreadsGiveTheSameBytes) {
  const Dense matrix = damaged(of_rank(2, 30000, 375), 10);
  std::vector<std::vector<float>> factors;
  for (const int threads : {1, 3}) {
    const auto device = open_cpu_device(threads, chosen_instructions());
    factors.push_back(solve(*device, matrix, {.max_iterations = 3}).left.values);
    EXPECT_LT(device->peak_bytes(), 1.25 * sizeof(float) * matrix.values.size());
  }
  EXPECT_FALSE(factors[0].empty());
  EXPECT_EQ(factors[0], factors[1]);
}

TEST(PursuitOnCpu, TakesOddMatricesAndRefusesBadOnes) {
  const Context cpu{.device = DeviceKind::cpu};
  EXPECT_EQ(pursue(cpu, {}, Dense{2, 2, {0, 0, 0, 0}}).rank(), 0);
  EXPECT_EQ(pursue(cpu, {}, Dense{1, 2, {hole<>, hole<>}})(0, 1), 0);
  EXPECT_EQ(pursue(cpu, {.max_rank = 2}, of_rank(4, 60, 50)).rank(), 2);
  const SparseMatrix sparse{3, 3, {0, 3, 6, 8}, {0, 1, 2, 0, 1, 2, 0, 1}, std::vector(8, 2.0)};
  EXPECT_NEAR(pursue(cpu, {}, sparse)(2, 2), 2, 0.01);
  EXPECT_THROW(pursue(cpu, {}, Dense{1, 2, {1, HUGE_VAL}}), Error);
  EXPECT_THROW(pursue(cpu, {}, Dense{2, 2, {1}}), Error);
  EXPECT_THROW(pursue(cpu, {}, Dense{}), Error);
  EXPECT_THROW(pursue(cpu, {.alpha = 0}, sparse), Error);
  EXPECT_THROW(pursue({.device = DeviceKind::cpu, .memory = 999}, {}, of_rank(1, 99, 9)), Error);
}

}  // namespace
}  // namespace gapless::testing

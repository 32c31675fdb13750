#include <sys/mman.h>

#include "kernels/workbench.hpp"
#include "lowrank/layout.hpp"
#include "shards/shards.hpp"

namespace gapless::testing {
namespace {

struct Shape {
  std::int64_t rows;
  std::int64_t columns;
  int used;
};

// Single lines, odd sizes, several tiles and segments, and widths on both sides of each limit.
constexpr Shape shapes[]{{1, 1, 1},      {1, 70, 3},     {67, 1, 2},     {131, 203, 17},
                         {1100, 70, 41}, {66, 1030, 64}, {130, 77, 166}, {65, 64, 200}};

template <class T>
class Problem {
 public:
  Problem(Device& device, const Shape& shape, bool is_sparse, Side side, PassAccuracy accuracy)
      : host_(with_holes<T>(normal_matrix(shape.rows, shape.columns, 1), shape.rows > 1 ? 0.5 : 1)),
        values_(device, host_.values),
        shards_(is_sparse
                    ? Shards<T>(device, to_sparse(host_))
                    : Shards<T>(device, DenseCells<T>{values_.data(), shape.rows, shape.columns})),
        lines(side == Side::rows ? shape.rows : shape.columns),
        other(device, shape.rows + shape.columns - lines, shape.used, 2, 1 / std::sqrt(shape.used)),
        pass{side, other.lines(), shape.used, accuracy, 1} {}

  ShardKernels<T>& cells() { return *shards_.all()[0].cells; }

 private:
  DenseMatrix<T> host_;
  Buffer<T> values_;
  Shards<T> shards_;

 public:
  std::int64_t lines;
  RandomLines<T> other;
  Pass<T> pass;
};

template <class T>
void compare_passes(Device& tested, const Shape& shape, bool is_sparse, Side side,
                    PassAccuracy accuracy) {
  SCOPED_TRACE(::testing::Message() << shape.rows << "x" << shape.columns << " used " << shape.used
                                    << " sparse " << is_sparse << " side " << int(side)
                                    << " accuracy " << int(accuracy) << " bytes " << sizeof(T));
  expect_as_reference(
      tested, accuracy == PassAccuracy::full ? rounding<T> : 2e-3, [&](Device& device) {
        Problem<T> problem(device, shape, is_sparse, side, accuracy);
        const RandomLines<T> own(device, problem.lines, shape.used, 3);
        const RandomLines<T> direction(device, problem.lines, shape.used, 4, 1e-9);
        // The outputs start with something in them, since kernels add.
        const RandomLines<T> from_zero(device, problem.lines, shape.used, 5);
        const RandomLines<T> gradient(device, problem.lines, shape.used, 6);
        const RandomLines<T> curvature(device, problem.lines, shape.used, 7, 1e-9);
        const auto totals = zeros<StepTotals>(device, 1);
        const auto survey = zeros<Survey>(device, 1);

        problem.cells().add_survey(survey.data());
        problem.cells().add_gradient(problem.pass, {}, from_zero.lines(), totals.data());
        problem.cells().add_gradient(problem.pass, own.lines(), gradient.lines(), totals.data());
        problem.cells().add_curvature(problem.pass, direction.lines(), curvature.lines());
        return Results{{survey.download()[0].known},
                       {survey.download()[0].squares},
                       {totals.download()[0].squared_error},
                       from_zero.download(),
                       gradient.download(),
                       curvature.download(),
                       own.download()};
      });
}

template <class T>
void compare_normal_matrices(Device& tested, const Shape& shape, bool is_sparse, Side side) {
  SCOPED_TRACE(::testing::Message()
               << shape.rows << "x" << shape.columns << " sparse " << is_sparse);
  expect_as_reference(tested, rounding<T>, [&](Device& device) {
    Problem<T> problem(device, shape, is_sparse, side, PassAccuracy::full);
    const int width = problem.pass.other.width;
    const std::int64_t first = problem.lines / 3;
    const std::int64_t count = std::min<std::int64_t>(9, problem.lines - first);
    const auto matrices = zeros<T>(device, count * shape.used * width);
    problem.cells().add_normal_matrices(problem.pass, first, count, matrices.data());
    problem.cells().add_normal_matrices(problem.pass, 0, count, matrices.data());
    const std::vector<T> values = matrices.download();
    std::vector<double> upper;
    for (std::int64_t index = 0; index < std::ssize(values); ++index) {
      if (index % width >= index / width % shape.used) upper.push_back(values[index]);
    }
    return Results{upper};
  });
}

template <class Check>
void for_each_case(Check check) {
  for (const Shape& shape : shapes) {
    for (const Side side : {Side::rows, Side::columns}) check(shape, side);
  }
}

using ShardKernelsTest = OnBackEnd;

TEST_P(ShardKernelsTest, DensePassesMatchTheReferenceAtEachAccuracy) {
  for_each_case([&](const Shape& shape, Side side) {
    for (const PassAccuracy accuracy :
         {PassAccuracy::full, PassAccuracy::refined, PassAccuracy::coarse}) {
      compare_passes<float>(device(), shape, false, side, accuracy);
      compare_passes<double>(device(), shape, false, side, accuracy);
    }
  });
}

TEST_P(ShardKernelsTest, CoarsePassesMatchTheReferenceAtEachWidth) {
  for (int used = width_unit; used <= 13 * width_unit; used += width_unit) {
    compare_passes<float>(device(), {70, 450, used}, false, Side::rows, PassAccuracy::coarse);
    compare_passes<double>(device(), {450, 70, used}, false, Side::columns, PassAccuracy::coarse);
  }
}

// Enough blocks of lines that each goes round its ring of tiles several times.
TEST_P(ShardKernelsTest, LongPassesMatchTheReference) {
  compare_passes<float>(device(), {8500, 1300, 5}, false, Side::rows, PassAccuracy::coarse);
}

TEST_P(ShardKernelsTest, SparsePassesMatchTheReference) {
  for_each_case([&](const Shape& shape, Side side) {
    compare_passes<float>(device(), shape, true, side, PassAccuracy::full);
    compare_passes<double>(device(), shape, true, side, PassAccuracy::full);
  });
}

TEST_P(ShardKernelsTest, NormalMatricesMatchTheReference) {
  for_each_case([&](const Shape& shape, Side side) {
    for (const bool is_sparse : {false, true}) {
      compare_normal_matrices<float>(device(), shape, is_sparse, side);
      compare_normal_matrices<double>(device(), shape, is_sparse, side);
    }
  });
}

// Zeros that are never written take no memory on the host, so only the last cell costs any.
TEST_P(ShardKernelsTest, ReachesTheLastOfMoreThanTwoBillionCells) {
  constexpr std::int64_t size = 46'400;
  const bool is_host = device().is_host();
  if (is_host && GetParam() != name_of(chosen_instructions())) GTEST_SKIP() << "once will do";
  if (!is_host && list_devices().gpus[0].memory_bytes < 8 * size * size)
    GTEST_SKIP() << "the GPU is too small";
  const std::size_t bytes = size * size * sizeof(float);
  void* mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) GTEST_SKIP() << "there is too little address space";
  const std::shared_ptr<void> unmap(mapped, [&](void* memory) { munmap(memory, bytes); });
  const Buffer<float> on_device = zeros<float>(device(), is_host ? 0 : size * size);
  float* values = is_host ? static_cast<float*>(mapped) : on_device.data();
  const float last = 3;
  device().upload(values + size * size - 1, &last, sizeof last);

  const auto cells = device().low_rank<float>().open(DenseCells<float>{values, size, size});
  const auto survey = zeros<Survey>(device(), 1);
  cells->add_survey(survey.data());
  EXPECT_EQ(survey.download()[0].known, size * size);
  const RandomLines<float> other(device(), size, 1, 1);
  const RandomLines<float> gradient(device(), size, 1, 2, 0);
  const auto totals = zeros<StepTotals>(device(), 1);
  cells->add_gradient({Side::rows, other.lines(), 1, PassAccuracy::coarse, 1}, {}, gradient.lines(),
                      totals.data());
  EXPECT_EQ(totals.download()[0].squared_error, last * last);
  const std::int64_t last_line = (size - 1) * width_unit;
  EXPECT_NEAR(gradient.download()[last_line] / other.download()[last_line], last, 0.01);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, ShardKernelsTest, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing

#include <numeric>

#include "kernels/workbench.hpp"
#include "lowrank/factor_pair.hpp"
#include "shards/shards.hpp"
#include "shards/stored_lines.hpp"
#include "support/skewed.hpp"

namespace gapless::testing {
namespace {

template <class T>
std::vector<T> fetched(Device& device, const T* from, std::int64_t count) {
  std::vector<T> host(count);
  device.download(host.data(), from, count * sizeof(T));
  return host;
}

template <class T>
std::vector<double> fetched(Device& device, Lines<T> lines) {
  const std::vector<T> host = fetched(device, lines.data, lines.size());
  return {host.begin(), host.end()};
}

/// Heavy lines on both sides are long enough to be cut into pieces.
const SparseMatrix& example() {
  static const SparseMatrix cells = skewed_cells(
      4500, 4400, 0.002, [](auto row, auto column) { return Random(1, row).normal(column); });
  return cells;
}

template <class T>
struct HostTriplets {
  void add(std::int32_t line, std::int32_t index, T value) {
    lines.push_back(line);
    indices.push_back(index);
    values.push_back(value);
  }

  void expect_sorted_in(Device& device, const CompressedLines<T>& found) const {
    std::vector<std::size_t> order(lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t entry) { return lines[entry]; });
    HostTriplets sorted;
    std::vector<std::int64_t> starts(found.count + 1);
    for (const std::size_t entry : order) {
      sorted.add(lines[entry], indices[entry], values[entry]);
      ++starts[lines[entry] + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    EXPECT_TRUE(fetched(device, found.starts, found.count + 1) == starts);
    EXPECT_TRUE(fetched(device, found.indices, found.known) == sorted.indices);
    EXPECT_TRUE(fetched(device, found.values, found.known) == sorted.values);
  }

  std::vector<std::int32_t> lines;
  std::vector<std::int32_t> indices;
  std::vector<T> values;
};

template <class T>
void check_sort(Device& device, std::int32_t known, std::int32_t lines) {
  HostTriplets<T> host;
  const Random random(3, 3);
  for (std::int32_t entry = 0; entry < known; ++entry) {
    host.add(static_cast<std::int32_t>(lines * std::pow(random.uniform(entry), 3)), entry, -entry);
  }
  const Buffer<std::int32_t> line_numbers(device, host.lines);
  const Buffer<std::int32_t> indices(device, host.indices);
  const Buffer<T> values(device, host.values);
  const StoredLines<T> stored(device, {known, line_numbers.data(), indices.data(), values.data()},
                              lines);
  host.expect_sorted_in(device, stored.view());
}

template <class T>
void compare_passes(Device& tested, Side side, int used) {
  SCOPED_TRACE(::testing::Message() << "used " << used << " side " << int(side));
  // A heavy line sums thousands of terms of one sign.
  expect_as_reference(tested, 5 * rounding<T>, [&](Device& device) {
    const Shards<T> shards(device, example(), 4000);
    const std::int64_t count = side == Side::rows ? 4000 : shards.columns();
    const RandomLines<T> other(device, 4400, used, 2, 1 / std::sqrt(used));
    const RandomLines<T> own(device, count, used, 3);
    const RandomLines<T> sums(device, count, used, 4);
    const auto totals = zeros<StepTotals>(device, 1);
    for (const Shard<T>& shard : shards.all()) {
      const Pass<T> pass{side, other.lines(), used};
      const Lines<T> added = sums.lines().slice(0, side == Side::rows ? shard.rows : count);
      shard.cells->add_gradient(pass, own.lines(), added, totals.data());
      shard.cells->add_curvature(pass, own.lines(), added);
    }
    return Results{sums.download(), {totals.download()[0].squared_error}};
  });
}

template <class T>
Results after_epochs(Device& device, const AlsSettings& settings, double rate) {
  const StoredLines<T> rows(device, example());
  FactorPair<T> factors(device, example().rows, example().columns, settings);
  for (const Side side : sides) factors.randomise(side, Random(4, int(side)), 0, 0.3);
  const auto kernel = device.low_rank<T>().open_sgd(rows.view(), example().columns);
  const auto squares = zeros<double>(device, 1);
  for (int epoch = 0; epoch < 2; ++epoch) {
    kernel->run({factors[Side::rows], factors[Side::columns], factors.unknowns(Side::rows),
                 factors.unknowns(Side::columns), rate, 1, 1, Random(5, epoch)},
                squares.data());
  }
  return {fetched(device, factors[Side::rows]), fetched(device, factors[Side::columns]),
          squares.download()};
}

using SparseKernelsTest = OnBackEnd;

TEST_P(SparseKernelsTest, SortingKeepsTheOrderWithinALine) {
  check_sort<float>(device(), 0, 5);
  check_sort<float>(device(), 1, 1);
  check_sort<double>(device(), 3001, 700);
  check_sort<float>(device(), 600'001, 300);
  check_sort<float>(device(), 300'000, 70'000);
}

TEST_P(SparseKernelsTest, TransposesASliceOfRows) {
  const SparseMatrix& cells = example();
  HostTriplets<float> host;
  for (std::int32_t row = 2; row < 3002; ++row) {
    for_known_in_row(cells, row, [&](std::int64_t column, double value) {
      host.add(static_cast<std::int32_t>(column), row - 2, static_cast<float>(value));
    });
  }
  const StoredLines<float> rows(device(), cells);
  const auto columns = StoredLines<float>::transposed(
      device(), slice_of(device(), rows.view(), 2, 3000), cells.columns);
  host.expect_sorted_in(device(), columns.view());
}

TEST_P(SparseKernelsTest, PassesOverSkewedLinesMatchTheReference) {
  for (const Side side : sides) {
    for (const int used : {3, 32, 41, 64, 66, 150}) compare_passes<float>(device(), side, used);
    compare_passes<double>(device(), side, 20);
  }
}

TEST_P(SparseKernelsTest, AStepOnWholeLinesIsNearTheExactOne) {
  if (!device().low_rank<float>().steps_whole_lines(width_unit)) GTEST_SKIP() << "not offered";
  for (const int rank : {1, 17, 40, 62, 78}) {
    for (const Side side : sides) {
      SCOPED_TRACE(::testing::Message() << "rank " << rank << " side " << int(side));
      const AlsSettings settings{.rank = rank, .ridge = 2, .offsets = true, .offset_ridge = 1};
      expect_as_reference(device(), 0.05, [&](Device& on) {
        const Shards<float> shards(on, example());
        ShardKernels<float>& cells = *shards.all()[0].cells;
        FactorPair<float> factors(on, shards.rows(), shards.columns(), settings);
        for (const Side each : sides) factors.randomise(each, Random(4, int(each)), 0, 0.3);
        const Lines<float> own = factors[side];
        const RandomLines<float> gradient(on, own.count, own.width, 0, 0);
        const Descent<float> descent{
            .own = own, .gradient = gradient.lines(), .unknowns = factors.unknowns(side)};
        const auto totals = zeros<StepTotals>(on, 1);
        if (on.low_rank<float>().steps_whole_lines(own.width)) {
          cells.step_whole_lines(side, factors[opposite(side)], descent, totals.data());
        } else {
          const Pass<float> pass{side, factors[opposite(side)], rank + 2};
          const auto matrices = zeros<float>(on, own.size() * pass.used);
          cells.add_gradient(pass, own, descent.gradient, totals.data());
          cells.add_normal_matrices(pass, 0, own.count, matrices.data());
          on.low_rank<float>().add_ridge_gradient(descent);
          on.low_rank<float>().step_exactly(descent, matrices.data(), totals.data());
        }
        const StepTotals sums = totals.download()[0];
        const std::vector<double> moved = fetched(on, own);
        const auto heavy = moved.begin() + std::int64_t{side == Side::rows ? 2 : 3} * own.width;
        return Results{moved, {heavy, heavy + rank}, {sums.squared_error}, {sums.gain}};
      });
    }
  }
}

TEST_P(SparseKernelsTest, AnEpochVisitsEveryCellOnce) {
  for (const int rank : {5, 64, 100}) {
    expect_as_reference(device(), 1e-5,
                        [&](Device& on) { return after_epochs<float>(on, {.rank = rank}, 1e-9); });
  }
}

// Only the GPU shares the reference's order. In any order, small steps add up to the same move,
// but for the heavy column, which in the reference follows only some of its cells.
TEST_P(SparseKernelsTest, EpochsMoveTheFactorsAsTheReferenceDoes) {
  const double rate = device().is_host() ? 2e-5 : 0.05;
  for (const int rank : {4, 40, 62, 90, 340}) {
    SCOPED_TRACE(rank);
    const AlsSettings settings{.rank = rank, .ridge = 2, .offsets = true, .offset_ridge = 1};
    const auto moves = [&]<class T>(Device& on) {
      Results found = after_epochs<T>(on, settings, rate);
      const Results start = after_epochs<T>(on, settings, 1e-12);
      for (int side = 0; side < 2; ++side) {
        std::ranges::transform(found[side], start[side], found[side].begin(), std::minus{});
      }
      const auto width = std::int64_t{width_for(settings)};
      if (device().is_host()) std::fill_n(found[1].begin() + 3 * width, width, 0);
      return found;
    };
    const double tolerance = device().is_host() ? 0.05 : 0.002;
    expect_as_reference(device(), tolerance,
                        [&](Device& on) { return moves.operator()<float>(on); });
    if (rank > 4) continue;
    expect_as_reference(device(), tolerance,
                        [&](Device& on) { return moves.operator()<double>(on); });
  }
}

TEST_P(SparseKernelsTest, EpochsGiveTheSameBytesEveryTime) {
  const AlsSettings settings{.rank = 20, .ridge = 1};
  const auto other = device().is_host() ? open_cpu_device(7, chosen_instructions()) : nullptr;
  if (other && GetParam() != name_of(chosen_instructions())) GTEST_SKIP() << "once will do";
  EXPECT_TRUE(after_epochs<float>(device(), settings, 0.1) ==
              after_epochs<float>(other ? *other : device(), settings, 0.1));
}

INSTANTIATE_TEST_SUITE_P(BackEnds, SparseKernelsTest, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing

#include <barrier>
#include <thread>

#include "lowrank/als.hpp"
#include "lowrank/layout.hpp"
#include "support/back_ends.hpp"
#include "support/factors.hpp"

namespace gapless::testing {
namespace {

const AlsSettings settings{
    .rank = 4, .ridge = 0.5, .offsets = true, .offset_ridge = 1, .tolerance = 1e-12};

/// Ranks as threads over host memory.
class ThreadRanks final : public Ranks {
 public:
  struct Room {
    explicit Room(int size) : barrier(size), values(size) {}
    std::barrier<> barrier;
    std::vector<std::vector<double>> values;
  };

  ThreadRanks(Room& room, int rank) : room_(room), rank_(rank) {}

  void sum(Device& /*device*/, float* /*values*/, std::int64_t /*count*/) override {
    FAIL() << "these fits are in double precision";
  }
  void sum(Device& /*device*/, double* values, std::int64_t count) override {
    sum_on_host({values, static_cast<std::size_t>(count)});
  }
  void sum_on_host(std::span<double> values) override {
    room_.values[rank_].assign(values.begin(), values.end());
    room_.barrier.arrive_and_wait();
    std::ranges::fill(values, 0);
    for (const auto& part : room_.values)
      std::ranges::transform(values, part, values.begin(), std::plus{});
    room_.barrier.arrive_and_wait();
  }

 private:
  Room& room_;
  int rank_;
};

DenseMatrix<double> download(Device& device, Lines<double> lines) {
  DenseMatrix<double> factor{lines.count, lines.width, std::vector<double>(lines.size())};
  device.download(factor.values.data(), lines.data, lines.size() * sizeof(double));
  return factor;
}

std::vector<double> fitted(Device& device, Ranks& ranks, const Shards<double>& shards,
                           AlsStep step) {
  const Context context;
  AlsSettings with_step = settings;
  with_step.step = step;
  Als<double> als(context, device, ranks, shards, with_step);
  als.fit();
  return product_of({download(device, als.factor(Side::rows)),
                     download(device, als.factor(Side::columns))})
      .values;
}

DenseMatrix<double> example() {
  return with_holes<double>(with_noise(low_rank_matrix(490, 130, 4), 0.1), 0.5);
}

using ShardsTest = OnBackEnd;

TEST_P(ShardsTest, SevenShardsGiveTheFitOfOne) {
  const auto host = example();
  const Buffer<double> values(device(), host.values);
  const DenseCells<double> cells{values.data(), host.rows, host.columns};
  SingleRank alone;
  for (const AlsStep step : {AlsStep::exact, AlsStep::iterative}) {
    const auto expected = fitted(device(), alone, {device(), cells}, step);
    EXPECT_LT(relative_error(fitted(device(), alone, {device(), cells, 71}, step), expected), 1e-6);
    EXPECT_LT(
        relative_error(fitted(device(), alone, {device(), to_sparse(host), 71}, step), expected),
        1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, ShardsTest, all_back_ends(), back_end_name);

TEST(Ranks, ThreeRanksGiveTheFitOfOne) {
  const auto host = example();
  const auto fit_rows = [&](Ranks& ranks, std::int64_t first, std::int64_t end, AlsStep step) {
    const auto device = open_cpu_device(1, chosen_instructions());
    return fitted(*device, ranks,
                  {*device, DenseCells<double>{&host(first, 0), end - first, host.columns}}, step);
  };
  for (const AlsStep step : {AlsStep::exact, AlsStep::iterative}) {
    const std::array<std::int64_t, 4> bounds{0, 100, 101, host.rows};
    ThreadRanks::Room room(3);
    std::vector<double> together(host.values.size());
    {
      std::array<std::jthread, 3> threads;
      for (int rank = 0; rank < 3; ++rank) {
        threads[rank] = std::jthread([&, rank] {
          ThreadRanks ranks(room, rank);
          std::ranges::copy(fit_rows(ranks, bounds[rank], bounds[rank + 1], step),
                            together.begin() + bounds[rank] * host.columns);
        });
      }
    }
    SingleRank alone;
    EXPECT_LT(relative_error(together, fit_rows(alone, 0, host.rows, step)), 1e-9);
  }
}

}  // namespace
}  // namespace gapless::testing

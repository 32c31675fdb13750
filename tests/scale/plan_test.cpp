#include "scale/fits.hpp"
#include "scale/free_memory.hpp"
#include "scale/teams.hpp"
#include "support/folder.hpp"

namespace gapless::testing {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;
constexpr std::int64_t gibibyte = 1 << 30;

const RowShape square{65536, 65536};
const AlsSettings rank_164{.rank = 164};

Room room_with(const std::vector<std::int64_t>& gpus, std::int64_t host, std::int64_t disk = 0) {
  return {std::max(1, static_cast<int>(gpus.size())), gpus, host, disk};
}

TEST(Plan, TakesTheFastestResidenceThatFits) {
  const auto residence = [](const Room& room) {
    const MemoryPlan plan = plan_memory<float>(square, rank_164, room);
    EXPECT_LE(plan.host_bytes, room.host_bytes);
    EXPECT_LE(plan.disk_bytes, room.disk_bytes);
    return plan.residence;
  };
  EXPECT_EQ(residence(room_with({40 * gibibyte}, gibibyte)), Residence::device);
  EXPECT_EQ(residence(room_with({24 * gibibyte, 8 * gibibyte}, gibibyte)), Residence::device);
  EXPECT_EQ(residence(room_with({3 * gibibyte}, 20 * gibibyte)), Residence::host);
  EXPECT_EQ(residence(room_with({3 * gibibyte}, gibibyte, 20 * gibibyte)), Residence::disk);
  EXPECT_EQ(residence(room_with({}, 20 * gibibyte)), Residence::device);
  EXPECT_EQ(residence(room_with({}, gibibyte, 20 * gibibyte)), Residence::disk);
}

TEST(Plan, CopiesNothingThatIsCheapToReadAgain) {
  for (const Origin origin : {Origin::file, Origin::memory}) {
    const MemoryPlan plan = plan_memory<float>({.rows = 65536, .columns = 65536, .origin = origin},
                                               rank_164, room_with({}, gibibyte));
    EXPECT_TRUE(plan.rereads_source);
    EXPECT_EQ(plan.residence, origin == Origin::file ? Residence::disk : Residence::host);
  }
}

TEST(Plan, SpoolsALeftFactorThatOutgrowsMemory) {
  const MemoryPlan plan = plan_memory<float>({17'000'000, 1000, true, 3'000'000'000}, {.rank = 128},
                                             room_with({}, gibibyte, 40 * gibibyte));
  EXPECT_TRUE(plan.spools_left);
  EXPECT_GT(plan.disk_bytes, 3'000'000'000 * 8 + 17'000'000LL * 128 * 4);
  EXPECT_LT(plan.shards, 1000);
}

TEST(Plan, RefusesWithWhatIsNeededAndWhatIsFree) {
  const auto plan = [](const Room& room) { return plan_memory<float>(square, rank_164, room); };
  EXPECT_ERROR(plan(room_with({64 * mebibyte}, 99 * gibibyte)), "of GPU memory, and 64.0 MiB is");
  EXPECT_ERROR(plan(room_with({}, 64 * mebibyte, 99 * gibibyte)), "of memory, and 64.0 MiB is");
  EXPECT_ERROR(plan(room_with({}, gibibyte, gibibyte)), "needs 16.0 GiB in ");
}

using Caps = OnTeams;

TEST_P(Caps, HoldWhatIsAllocated) {
  const DenseMatrix<double> table = example(6000, 1000);
  for (const bool is_sparse : {false, true}) {
    const MatrixRows<float> source(table, is_sparse);
    for (const auto& [cap, ranks, step] : {std::tuple{16 * mebibyte, 1, AlsStep::iterative},
                                           {24 * mebibyte, 2, AlsStep::exact},
                                           {24 * mebibyte, 1, AlsStep::stochastic},
                                           {gibibyte, 1, AlsStep::iterative}}) {
      if (step == AlsStep::stochastic && !is_sparse) continue;
      const Team devices = team(ranks);
      const Context context{.memory = cap};
      SourceJob job{example_settings(step)};
      job.settings.max_sweeps = 8;
      job.plan = plan_memory<float>(source.shape(), job.settings,
                                    measure_room(context, lone_world(), devices));
      EXPECT_EQ(job.plan.residence == Residence::device, cap == gibibyte);
      EXPECT_LT(fit_source(context, lone_world(), devices, source, job).outcome.residual, 0.12);
      const std::int64_t planned = devices[0]->is_host() ? job.plan.host_bytes : job.plan.gpu_bytes;
      EXPECT_LE(planned, cap);
      for (const auto& device : devices) EXPECT_LE(device->peak_bytes(), planned) << is_sparse;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Caps, ::testing::Values("cpu", "stand_in", "cuda"),
                         back_end_name);

using FreeMemory = InFolder;

TEST_F(FreeMemory, IsWithinTheLimitOfEveryGroupAbove) {
  write("proc/meminfo", "MemTotal: 64 kB\nMemAvailable: 10 kB\n");
  EXPECT_EQ(free_memory_under(folder_), 10240);

  write("proc/self/cgroup", "5:memory:/job\n0::/slice/job\n");
  write("sys/fs/cgroup/slice/job/memory.max", "max\n");
  write("sys/fs/cgroup/slice/memory.max", "8000\n");
  write("sys/fs/cgroup/slice/memory.current", "5000\n");
  write("sys/fs/cgroup/slice/memory.stat", "anon 1000\ninactive_file 3000\nactive_file 1000\n");
  EXPECT_EQ(free_memory_under(folder_), 7000);

  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n");
  write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(free_memory_under(folder_), 2000);
}

}  // namespace
}  // namespace gapless::testing

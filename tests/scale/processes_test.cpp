// Run by three processes under `mpirun`.
#include <unistd.h>

#include <filesystem>
#include <numeric>

#include "scale/fits.hpp"
#include "scale/teams.hpp"

namespace gapless::testing {
namespace {

/// This process's part of the estimates of a fit by one process alone.
std::vector<double> own_part(const AlsSettings& settings, std::int64_t own_rows) {
  World& world = launched_world();
  const auto rows = world.collect(std::array{static_cast<double>(own_rows)});
  const auto all = fitted(team_of(1), MatrixRows<double>(example(), false), job_for(settings));
  const double before = std::reduce(rows.begin(), rows.begin() + world.place().index);
  const auto begin = all.begin() + 130 * std::llround(before);
  return {begin, begin + 130 * own_rows};
}

TEST(Messages, ReachEveryone) {
  World& world = launched_world();
  const auto [index, size] = world.place();
  ASSERT_EQ(size, 3);
  EXPECT_EQ(world.local_place().size, 3);
  std::vector<double> sums(400'000, index + 1);
  world.sum(sums);
  EXPECT_EQ(std::ranges::count(sums, 6), 400'000);
  World::Bytes bytes(index, std::byte{7});
  const auto all = world.gather(bytes);
  EXPECT_EQ(all.size(), index == 0 ? 3 : 0);
  if (index == 0) bytes = all[2];
  world.broadcast(bytes);
  EXPECT_EQ(bytes, World::Bytes(2, std::byte{7}));
}

using Fits = OnTeams;

TEST_P(Fits, AreThoseOfOneProcessWhereverEachKeepsItsCells) {
  World& world = launched_world();
  const std::array residences{Residence::device, Residence::host, Residence::disk};
  for (const AlsStep step : {AlsStep::exact, AlsStep::iterative}) {
    for (const bool is_sparse : {false, true}) {
      const MatrixRows<double> source(example(), is_sparse, world.place());
      const auto expected = own_part(example_settings(step), source.shape().rows);
      for (const Residence residence : {Residence::device, residences[world.place().index]}) {
        const SourceJob job = job_for(example_settings(step), residence, 7);
        EXPECT_LT(relative_error(fitted(team(1), source, job, world), expected), 1e-6);
      }
    }
  }
}

TEST_P(Fits, AllowAProcessWithoutRows) {
  World& world = launched_world();
  const MatrixRows<double> source(example(5, 20), false, world.place());
  const Team devices = team(1);
  SourceJob job{example_settings(AlsStep::exact, 1e-4)};
  job.plan = plan_memory<double>(source.shape(), job.settings, measure_room({}, world, devices));
  const auto fit = fit_source({}, world, devices, source, job);
  EXPECT_EQ(source.shape().rows == 0, world.is_first());
  EXPECT_TRUE(fit.outcome.converged);
  EXPECT_EQ(fit.exchange, "mpi");
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Fits, ::testing::Values("cpu", "stand_in", "cuda"),
                         back_end_name);

TEST(Fabrics, AreUsedIfEveryDeviceHasOne) {
  World& world = launched_world();
  const MatrixRows<double> source(example(), false, world.place());
  const SourceJob job = job_for(example_settings(AlsStep::iterative));
  const std::int64_t rows = source.shape().rows;
  for (const bool all_have : {true, false}) {
    Team team;
    team.push_back(std::make_unique<StandIn>(StandIn::Faults{},
                                             all_have || world.is_first() ? &world : nullptr));
    const auto fit = fit_source({.threads = 1}, world, team, source, job);
    EXPECT_EQ(fit.exchange, all_have ? "nccl" : "mpi");
    EXPECT_LT(relative_error(estimates_of(fit, rows), own_part(job.settings, rows)), 1e-6);
  }
}

TEST(Checkpoints, PassBetweenOneProcessAndThree) {
  World& world = launched_world();
  const MatrixRows<double> whole(example(), false);
  const MatrixRows<double> part(example(), false, world.place());
  SourceJob job = job_for(example_settings(AlsStep::iterative));
  job.checkpoint.path =
      std::filesystem::temp_directory_path() / ("gapless-test-" + std::to_string(getpid()));
  job.settings.max_sweeps = 1;
  fitted(team_of(1), part, job, world);
  job.settings.max_sweeps = 3;
  if (world.is_first()) {
    EXPECT_EQ(fit_source({}, lone_world(), team_of(1), whole, job).resumed_sweeps, 1);
  }
  job.settings.max_sweeps = 200;
  const auto rest = fit_source({}, world, team_of(1), part, job);
  std::filesystem::remove(job.checkpoint.path);
  EXPECT_EQ(rest.resumed_sweeps, 3);
  const std::int64_t rows = part.shape().rows;
  EXPECT_LT(relative_error(estimates_of(rest, rows), own_part(job.settings, rows)), 1e-9);
}

void fit_with_a_broken_device(World& world) {
  Team team;
  team.push_back(std::make_unique<StandIn>(
      StandIn::Faults{.waits_until_broken = world.place().index == 1 ? 20 : -1}));
  fitted(team, MatrixRows<double>(example(), false, world.place()),
         job_for(example_settings(AlsStep::exact)), world);
}

TEST(Failing, WithAnError) {
  try {
    fit_with_a_broken_device(launched_world());
  } catch (const Error& error) {
    launched_world().fail(error);
  }
}

// The test fails in one process, which so exits while the others wait for it.
TEST(Failing, WithAStatus) {
  fit_with_a_broken_device(launched_world());
}

}  // namespace
}  // namespace gapless::testing

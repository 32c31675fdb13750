#include "kernels/buffer.hpp"
#include "scale/fits.hpp"
#include "scale/shares.hpp"
#include "scale/teams.hpp"

namespace gapless::testing {
namespace {

using namespace std::chrono_literals;

class SameFills : public OnTeams {
 protected:
  /// One rank with one resident shard, against seven shards and three ranks in every residence.
  template <class T>
  void expect_same(const AlsSettings& settings, double within) {
    const Team one = team(1);
    const Team three = team(3);
    for (const bool is_sparse : {false, true}) {
      const MatrixRows<T> source(example(), is_sparse);
      const auto expected = fitted(one, source, job_for(settings));
      for (const Residence residence : {Residence::device, Residence::host, Residence::disk}) {
        for (const Team* ranks : {&one, &three}) {
          SourceJob job = job_for(settings, residence, 7, static_cast<int>(ranks->size()));
          job.plan.spools_left = job.plan.bypasses_cache = residence == Residence::disk;
          EXPECT_LT(relative_error(fitted(*ranks, source, job), expected), within)
              << "sparse " << is_sparse << ", residence " << static_cast<int>(residence) << ", "
              << ranks->size() << " ranks";
        }
      }
    }
  }
};

TEST_P(SameFills, ByExactSteps) {
  expect_same<double>(example_settings(AlsStep::exact), 1e-9);
}

TEST_P(SameFills, ByIterativeSteps) {
  expect_same<double>(example_settings(AlsStep::iterative), 1e-6);
}

TEST_P(SameFills, InSinglePrecision) {
  expect_same<float>(example_settings(AlsStep::iterative, 1e-6), 2e-4);
}

// Each order of the cells takes another way, and ends a little way from the least.
TEST_P(SameFills, NearlyByStochasticSteps) {
  const MatrixRows<float> source(example(), true);
  const auto least = fitted(team(1), source, job_for(example_settings(AlsStep::exact, 1e-6)));
  for (const Residence residence : {Residence::device, Residence::host, Residence::disk}) {
    const SourceJob job = job_for(example_settings(AlsStep::stochastic, 1e-4), residence, 7, 1);
    EXPECT_THROW(fit_source({}, lone_world(), team(3), source, job), Error);
    const auto fit = fit_source({.threads = 1}, lone_world(), team(1), source, job);
    EXPECT_EQ(fit.outcome.step, AlsStep::stochastic);
    EXPECT_TRUE(fit.outcome.converged);
    EXPECT_LT(relative_error(estimates_of(fit, 490), least), 0.01);
  }
}

TEST_P(SameFills, WithNormalMatricesInBatches) {
  const MatrixRows<double> source(example(), true, {}, Origin::file);
  const AlsSettings settings = example_settings(AlsStep::exact);
  SourceJob job = job_for(settings, Residence::disk, 7, 3);
  job.plan.rereads_source = true;
  job.plan.normal_bytes = 40'000;
  EXPECT_LT(
      relative_error(fitted(team(3), source, job), fitted(team(1), source, job_for(settings))),
      1e-9);
}

TEST_P(SameFills, WithMoreRanksThanRowsOrColumns) {
  const MatrixRows<double> source(with_noise(low_rank_matrix(2, 2, 1), 0.1), false);
  const AlsSettings settings{.rank = 1, .ridge = 0.1, .tolerance = 1e-12};
  const auto expected = fitted(team(1), source, job_for(settings));
  for (const Residence residence : {Residence::device, Residence::host}) {
    EXPECT_LT(relative_error(fitted(team(3), source, job_for(settings, residence, 7, 3)), expected),
              1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, SameFills,
                         ::testing::Values("reference", "cpu", "stand_in", "cuda"), back_end_name);

SourceFit<double> fit_beside(StandIn::Faults faults, Residence residence, int sweeps) {
  Team team = team_of(1, "stand_in");
  team.push_back(std::make_unique<StandIn>(faults));
  SourceJob job = job_for(example_settings(AlsStep::iterative), residence, 14, 2);
  job.settings.max_sweeps = sweeps;
  return fit_source({}, lone_world(), team, MatrixRows<double>(example(), false), job);
}

TEST(Ranks, ASlowOneGetsFewerRows) {
  for (const Residence residence : {Residence::device, Residence::host}) {
    const auto rows = fit_beside({.delay = 40ms}, residence, 1).rows_visited;
    EXPECT_GT(rows[0], 2 * rows[1]);
    EXPECT_EQ((rows[0] + rows[1]) % 490, 0);
  }
}

TEST(Ranks, OneThatFailsEndsAllWithItsError) {
  for (const Residence residence : {Residence::device, Residence::host}) {
    for (const int waits : {0, 1, 5, 17}) {
      EXPECT_ERROR(fit_beside({.delay = 2ms, .waits_until_broken = waits}, residence, 200),
                   "broke");
    }
  }
}

TEST(Ranks, CallbacksStayOnTheCallersThreadAndCanStopAll) {
  int calls = 0;
  const Context context{.should_stop = [&, caller = std::this_thread::get_id()] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return ++calls > 30;
  }};
  EXPECT_ERROR(fit_source(context, lone_world(), team_of(3), MatrixRows<double>(example(), true),
                          job_for(example_settings(AlsStep::exact), Residence::host, 7, 3)),
               "interrupted");
}

TEST(Ranks, ASweepStreamsOnceIfExactAndExchangesWhatTheColumnsNeed) {
  const MatrixRows<float> source(example(), false);
  const auto first_sweep = [&](AlsStep step) {
    const SourceJob job = job_for(example_settings(step), Residence::host, 7, 2);
    return fit_source({}, lone_world(), team_of(2), source, job).sweeps.at(0);
  };
  EXPECT_EQ(first_sweep(AlsStep::exact).pass_seconds.size(), 1);
  const SweepFigures sweep = first_sweep(AlsStep::iterative);
  EXPECT_LE(sweep.pass_seconds.size(), 3);
  EXPECT_NEAR(1.0 * sweep.bytes_streamed / sweep.pass_seconds.size(), 490 * 130 * 4, 7 * 4096);
  // Half of the right factor twice in each pass, and a few Gram matrices.
  EXPECT_NEAR(sweep.bytes_exchanged, sweep.pass_seconds.size() * 2 * 65 * 16 * 4, 5 * 16 * 16 * 8);
}

TEST(Shares, FollowSpeedAsFarAsThereIsRoom) {
  using Shares = std::vector<double>;
  EXPECT_DOUBLE_EQ(share_out({30, 10}, Shares{1, 1})[0], 0.75);
  EXPECT_EQ(share_out({100, 93}, Shares{1, 1}), (Shares{0.5, 0.5}));
  EXPECT_EQ(share_out({4, 1, 1}, Shares{0.5, 1, 1}), (Shares{0.5, 0.25, 0.25}));
}

TEST(Processes, ShareOutTheCoresAndGpusOfAMachine) {
  EXPECT_EQ(share_machine({}, {5, 1 << 20}, {}).threads, 1);
  EXPECT_EQ(share_machine({.threads = 3}, {5, 8}, {}).threads, 3);
  EXPECT_EQ(share_machine({}, {3, 4}, std::array{0, 2}).gpus, std::vector{2});
  EXPECT_EQ(share_machine({.gpus = {4, 5, 6}}, {3, 4}, std::array{0, 2}).gpus, std::vector{4});
}

using Nccl = OnTeams;

TEST_P(Nccl, OneRankKeepsItsOwnSums) {
  Transfers& transfers = *device().transfers();
  if (!transfers.offers_fabric()) GTEST_SKIP() << "NCCL is not installed";
  const auto fabric = transfers.join(transfers.invite(), 0, 1, [] {});
  const std::vector<float> floats{1, 2, 3};
  const std::vector<double> doubles{4, 5};
  const Buffer<float> of_floats(device(), floats);
  const Buffer<double> of_doubles(device(), doubles);
  fabric->sum_parts(of_floats.data(), 3);
  fabric->sum_parts(of_doubles.data(), 2);
  fabric->share_parts(reinterpret_cast<std::byte*>(of_floats.data()), 3 * sizeof(float));
  EXPECT_EQ(of_floats.download(), floats);
  EXPECT_EQ(of_doubles.download(), doubles);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Nccl, ::testing::Values("cuda"), back_end_name);

}  // namespace
}  // namespace gapless::testing

#include "scale/fits.hpp"
#include "scale/teams.hpp"
#include "support/folder.hpp"

namespace gapless::testing {
namespace {

class Checkpoints : public InFolder {
 protected:
  [[nodiscard]] SourceJob job(Residence residence = Residence::device, int ranks = 1) const {
    SourceJob job = job_for(example_settings(AlsStep::iterative), residence, 7, ranks);
    job.checkpoint = {folder_ / "fit", 42};
    return job;
  }

  [[nodiscard]] SourceFit<double> fit(const SourceJob& job, std::uint64_t seed = 0) const {
    const Team team = team_of(static_cast<int>(job.plan.largest_shares.size()), "stand_in");
    return fit_source({.threads = 1, .seed = seed}, lone_world(), team, source_, job);
  }

  void stop_after(int sweeps, SourceJob job) const {
    job.after_sweep = [=](const SweepFigures& sweep) {
      if (sweep.sweep == sweeps) throw Error(ErrorKind::interrupted, "stopped");
    };
    EXPECT_ERROR(static_cast<void>(fit(job)), "stopped");
  }

  [[nodiscard]] std::vector<double> unbroken(SourceJob job) const {
    job.checkpoint = {};
    return estimates_of(fit(job), 490);
  }

  [[nodiscard]] std::string refusal(const SourceJob& job, std::uint64_t seed = 0) const {
    const std::string before = read("fit");
    const std::string message = error_from([&] { static_cast<void>(fit(job, seed)); });
    EXPECT_EQ(read("fit"), before);
    return message;
  }

  MatrixRows<double> source_{example(), false};
};

TEST_F(Checkpoints, AStoppedRunGoesOnToTheSameBytes) {
  for (const Residence residence : {Residence::device, Residence::host}) {
    for (const int sweeps : {1, 5}) {
      write("fit", "");
      stop_after(sweeps, job(residence));
      const auto rest = fit(job(residence));
      EXPECT_EQ(rest.resumed_sweeps, sweeps);
      EXPECT_EQ(rest.sweeps.at(0).sweep, sweeps + 1);
      EXPECT_EQ(estimates_of(rest, 490), unbroken(job(residence)));
    }
  }
  const auto finished = fit(job());
  EXPECT_TRUE(finished.sweeps.empty() && finished.outcome.converged);
  EXPECT_EQ(estimates_of(finished, 490), unbroken(job(Residence::host)));
}

TEST_F(Checkpoints, SoDoesStochasticDescent) {
  source_ = {example(), true};
  SourceJob descent = job(Residence::host);
  descent.settings = example_settings(AlsStep::stochastic, 1e-3);
  stop_after(6, descent);
  const auto rest = fit(descent);
  EXPECT_EQ(rest.resumed_sweeps, 6);
  EXPECT_EQ(estimates_of(rest, 490), unbroken(descent));
}

TEST_F(Checkpoints, AKilledRunGoesOnWithOtherRanksAndShards) {
  SourceJob doomed = job(Residence::disk, 3);
  doomed.after_sweep = [](const SweepFigures& sweep) {
    if (sweep.sweep == 2) std::raise(SIGKILL);
  };
  EXPECT_EXIT(static_cast<void>(fit(doomed)), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(files(), 1);
  stop_after(3, job(Residence::device, 2));
  const auto rest = fit(job(Residence::host));
  EXPECT_EQ(rest.resumed_sweeps, 3);
  EXPECT_LT(relative_error(estimates_of(rest, 490), unbroken(job())), 1e-6);
}

TEST_F(Checkpoints, ThoseOfOtherDataOrOptionsAreRefused) {
  stop_after(1, job());
  std::vector others(4, job());
  others[0].checkpoint.fingerprint = 43;
  others[1].settings.rank = 5;
  others[2].settings.ridge = 0.25;
  others[3].settings.tolerance = 1e-3;
  for (const SourceJob& other : others) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, "other data or options", refusal(other));
  }
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "other data or options", refusal(job(), 1));
  EXPECT_ERROR(fitted(team_of(1), MatrixRows<float>(example(), false), job()), "or options");
  EXPECT_ERROR(fitted(team_of(1), MatrixRows<double>(example(80), false), job()), "490 rows");
}

TEST_F(Checkpoints, DamagedOnesAndOtherFilesAreRefused) {
  stop_after(1, job());
  const std::string good = read("fit");
  const auto expect_refused = [&](const std::string& bytes, const char* words) {
    write("fit", bytes);
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, refusal(job()));
  };
  const auto flipped = [&](std::size_t at) {
    std::string bytes = good;
    bytes[at] ^= 4;
    return bytes;
  };
  for (const std::size_t at : {20UL, 65UL, 100UL, good.size() / 2, good.size() - 1}) {
    expect_refused(flipped(at), "checksum is wrong");
    expect_refused(good.substr(0, at), "cut short");
  }
  expect_refused(flipped(8), "another version");
  expect_refused("a,b\n", "is not a checkpoint");
}

TEST_F(Checkpoints, AFailedWriteKeepsTheLastOne) {
  stop_after(2, job());
  fill_the_disk_at(10'000);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "it held before is kept", refusal(job()));
  free_the_disk();
  EXPECT_EQ(files(), 1);
  EXPECT_EQ(fit(job()).resumed_sweeps, 2);
}

TEST_F(Checkpoints, APathThatCannotBeWrittenIsRefusedBeforeAnySweep) {
  SourceJob lost = job();
  lost.checkpoint.path = folder_ / "absent" / "fit";
  lost.settings.max_sweeps = 0;
  EXPECT_ERROR(static_cast<void>(fit(lost)), "cannot be written");
}

TEST_F(Checkpoints, Version1StillLoads) {
  source_ = {example(30, 20), false};
  std::filesystem::copy(DATA_FOLDER "/version1.checkpoint", folder_ / "fit");
  const auto rest = fit(job());
  EXPECT_EQ(rest.resumed_sweeps, 2);
  SourceJob whole = job();
  whole.checkpoint = {};
  EXPECT_LT(relative_error(estimates_of(rest, 30), estimates_of(fit(whole), 30)), 1e-5);
}

}  // namespace
}  // namespace gapless::testing

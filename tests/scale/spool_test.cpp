#include "scale/fits.hpp"
#include "scale/teams.hpp"
#include "support/folder.hpp"

namespace gapless::testing {
namespace {

namespace fs = std::filesystem;

class Spools : public InFolder {
 protected:
  void fit() { fitted(team_of(2), MatrixRows<double>(example(), true), job_); }

  /// They have no names but those that the process has for its open files.
  [[nodiscard]] std::vector<fs::path> open_spools() const {
    std::vector<fs::path> spools;
    for (const auto& file : fs::directory_iterator("/proc/self/fd")) {
      std::error_code closed;
      if (fs::read_symlink(file, closed).parent_path() == fs::canonical(folder_)) {
        spools.push_back(file.path());
      }
    }
    return spools;
  }

  SourceJob job_ = job_for(example_settings(AlsStep::exact), Residence::disk, 7, 2);
};

TEST_F(Spools, AreNeverSeenAndEndWithTheFit) {
  job_.after_sweep = [&](const SweepFigures&) {
    EXPECT_EQ(open_spools().size(), 1);
    EXPECT_EQ(files(), 0);
  };
  fit();
  EXPECT_TRUE(open_spools().empty());
}

TEST_F(Spools, AFullDiskIsNamed) {
  fill_the_disk_at(100'000);
  EXPECT_ERROR(fit(), "in " + folder_.string() + " cannot be written");
  EXPECT_TRUE(open_spools().empty());
}

TEST_F(Spools, OneThatIsCutShortIsNoticed) {
  job_.after_sweep = [&](const SweepFigures&) { fs::resize_file(open_spools().at(0), 100'001); };
  for (const bool bypasses_cache : {false, true}) {
    job_.plan.bypasses_cache = bypasses_cache;
    EXPECT_ERROR(fit(), "was cut short");
  }
}

}  // namespace
}  // namespace gapless::testing

#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace gapless::testing {

/// An empty folder, which is also TMPDIR.
class InFolder : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string name = outer_ / "gapless-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    setenv("TMPDIR", name.c_str(), 1);
    getrlimit(RLIMIT_FSIZE, &usual_limit_);
  }

  void TearDown() override {
    free_the_disk();
    setenv("TMPDIR", outer_.c_str(), 1);
    std::filesystem::remove_all(folder_);
  }

  /// No file can grow beyond this.
  void fill_the_disk_at(rlim_t bytes) const {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{bytes, usual_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  void free_the_disk() const { setrlimit(RLIMIT_FSIZE, &usual_limit_); }

  [[nodiscard]] auto files() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::string text(std::filesystem::file_size(folder_ / name), '\0');
    std::ifstream(folder_ / name, std::ios::binary).read(text.data(), std::ssize(text));
    return text;
  }

  std::filesystem::path folder_;

 private:
  std::filesystem::path outer_ = std::filesystem::temp_directory_path();
  rlimit usual_limit_{};
};

}  // namespace gapless::testing

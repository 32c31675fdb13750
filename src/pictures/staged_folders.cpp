#include "pictures/staged_folders.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/descriptor.hpp"
#include "core/require.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

/// Those that hold the inputs' names, and those that hold what their links lead to.
std::set<fs::path> folders_of(const std::vector<std::string>& inputs) {
  std::set<fs::path> folders;
  std::error_code ignored;
  for (const std::string& input : inputs) {
    folders.insert(fs::absolute(input, ignored).parent_path());
    if (fs::is_symlink(input, ignored)) folders.insert(fs::canonical(input, ignored).parent_path());
  }
  return folders;
}

std::vector<fs::path> names_in(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    names.push_back(entry.path().filename());
  }
  return names;
}

/// Whether it was made, and not there already.
bool make_folder(const fs::path& folder, const fs::path& shown) {
  std::error_code error;
  const bool is_new = fs::create_directory(folder, error);
  require_option(!error, fmt::format("{}: cannot be written: {}; choose another path",
                                     shown.string(), error.message()));
  return is_new;
}

void require_no_file(const fs::path& path) {
  std::error_code ignored;
  require_option(!fs::exists(fs::symlink_status(path, ignored)) || fs::is_directory(path, ignored),
                 path.string() + ": is a file, where a folder should go; choose another path");
}

}  // namespace

StagedFolders::StagedFolders(const std::string& root, const std::vector<std::string>& folders,
                             const std::vector<std::string>& inputs) {
  require_no_file(root);
  const std::set<fs::path> read = folders_of(inputs);
  try {
    if (make_folder(root, root)) made_root_ = root;
    for (const std::string& folder : folders) {
      const fs::path target = folder == "." ? fs::path(root) : fs::path(root) / folder;
      require_no_file(target);
      const auto is_target = [&](const fs::path& other) {
        std::error_code ignored;
        return fs::equivalent(other, target, ignored);
      };
      require_option(std::ranges::none_of(read, is_target),
                     target.string() + ": holds inputs, which would be lost; name another folder");
      add(target);
    }
  } catch (...) {
    discard();
    throw;
  }
}

StagedFolders::~StagedFolders() {
  discard();
}

void StagedFolders::add(const fs::path& target) {
  // Inside a folder that exists, since that may be a link to another disk.
  const fs::path home = fs::exists(target) ? target : target.parent_path();
  for (int attempt = 0;; ++attempt) {
    const fs::path stage = home / fmt::format(".gapless-{}-{}.part", ::getpid(), attempt);
    if (make_folder(stage, target)) return folders_.push_back({target, stage});
  }
}

void StagedFolders::discard() noexcept {
  std::error_code ignored;
  for (const Folder& folder : folders_) fs::remove_all(folder.stage, ignored);
  if (!made_root_.empty()) fs::remove(made_root_, ignored);
}

void StagedFolders::write(std::size_t folder, const std::string& name,
                          std::string_view bytes) const {
  const auto& [target, stage] = folders_[folder];
  std::error_code ignored;
  require_option(!fs::is_directory(target / name, ignored),
                 (target / name).string() + ": is a folder, where a file should go; move it away");
  Descriptor file(::open((stage / name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.is_open() && file.write_all(bytes) && file.close()) return;
  const std::string cause = last_system_error();
  throw Error(ErrorKind::system,
              fmt::format("{}: writing failed: {}", (target / name).string(), cause));
}

std::vector<std::string> StagedFolders::publish() try {
  std::vector<std::string> warnings;
  for (const auto& [target, stage] : folders_) {
    if (!fs::exists(target)) {
      fs::rename(stage, target);
      continue;
    }
    const std::vector<fs::path> names = names_in(stage);
    for (const fs::path& name : names) fs::rename(stage / name, target / name);
    fs::remove(stage);
    if (const auto others = std::ssize(names_in(target)) - std::ssize(names); others > 0) {
      warnings.push_back(fmt::format("{}: {} of its files are not from this run, and were left",
                                     target.string(), others));
    }
  }
  folders_.clear();
  made_root_.clear();
  return warnings;
} catch (const fs::filesystem_error& error) {
  throw Error(ErrorKind::system, fmt::format("{}: writing failed: {}", error.path1().string(),
                                             error.code().message()));
}

}  // namespace gapless

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gapless {

/// Folders of files, too many to keep open, that wait under hidden names until `publish`. Without
/// it they are removed, and so is a root that was made for them.
class StagedFolders {
 public:
  /// `folders` lie in `root`; "." is the root itself. Refuses those that hold one of `inputs`.
  StagedFolders(const std::string& root, const std::vector<std::string>& folders,
                const std::vector<std::string>& inputs);
  ~StagedFolders();
  StagedFolders(const StagedFolders&) = delete;
  StagedFolders& operator=(const StagedFolders&) = delete;

  /// Several threads may call it at once.
  void write(std::size_t folder, const std::string& name, std::string_view bytes) const;
  /// Replaces files of the same names and leaves all others. Returns warnings of those.
  std::vector<std::string> publish();

 private:
  struct Folder {
    std::filesystem::path target;
    std::filesystem::path stage;
  };

  void add(const std::filesystem::path& target);
  void discard() noexcept;

  std::filesystem::path made_root_;
  std::vector<Folder> folders_;
};

}  // namespace gapless

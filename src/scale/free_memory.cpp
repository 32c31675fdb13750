#include "scale/free_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace gapless {
namespace {

namespace fs = std::filesystem;

struct GroupFiles {
  const char* mount;
  const char* marker;  ///< What comes before the group's path in /proc/self/cgroup.
  const char* limit;
  const char* usage;
  const char* prefix;  ///< Of the keys in memory.stat that count the groups below too.
};

constexpr GroupFiles version_1{"sys/fs/cgroup/memory", ":memory:", "memory.limit_in_bytes",
                               "memory.usage_in_bytes", "total_"};
constexpr GroupFiles version_2{"sys/fs/cgroup", "0::", "memory.max", "memory.current", ""};

/// The number that follows the word `key`, or with no key the one that the file starts with.
std::optional<std::int64_t> number_in(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

fs::path own_group(const fs::path& root, const std::string& marker) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    const std::size_t place = line.find(marker);
    if (place != std::string::npos) return line.substr(place + marker.size());
  }
  return "/";
}

std::int64_t free_in_groups(const fs::path& root, const GroupFiles& files) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (fs::path group = own_group(root, files.marker);; group = group.parent_path()) {
    const fs::path folder = root / files.mount / group.relative_path();
    if (const auto limit = number_in(folder / files.limit)) {
      std::int64_t used = number_in(folder / files.usage).value_or(0);
      // Cached files give way to whoever needs their memory.
      for (const char* cached : {"active_file", "inactive_file"}) {
        used -= number_in(folder / "memory.stat", std::string(files.prefix) + cached).value_or(0);
      }
      least = std::min(least, *limit - std::clamp<std::int64_t>(used, 0, *limit));
    }
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

std::int64_t free_memory_under(const fs::path& root) {
  const auto kibibytes = number_in(root / "proc/meminfo", "MemAvailable:");
  const std::int64_t machine =
      kibibytes ? *kibibytes * 1024 : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min({machine, free_in_groups(root, version_1), free_in_groups(root, version_2)});
}

}  // namespace gapless

#pragma once

#include <cstdint>
#include <filesystem>

namespace gapless {

/// The memory that Linux reports as available, within the limit of this process's control group
/// and of every group above it, in version 1 or 2. `root` holds "proc" and "sys".
std::int64_t free_memory_under(const std::filesystem::path& root);

}  // namespace gapless

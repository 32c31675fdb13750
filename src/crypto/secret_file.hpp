#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gapless::crypto {

/// Makes a file that only its owner can read. It appears whole, and is on the disk on return.
/// False if anything is at `path` already, which is never replaced.
[[nodiscard]] bool create_secret_file(const std::string& path, std::string_view content);

/// What to tell the user if others can read the file.
std::optional<std::string> exposure_warning(const std::string& path);

}  // namespace gapless::crypto

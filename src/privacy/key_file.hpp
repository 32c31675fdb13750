#pragma once

#include <optional>
#include <string>

#include "privacy/key.hpp"

namespace gapless::privacy {

/// False if anything is at `path` already, which is never replaced.
[[nodiscard]] bool save_key(const Key& key, const std::string& path);

Key load_key(const Context& context, const std::string& path);

/// Nothing if `path` is empty, or there is no such file.
std::optional<Key> find_key(const Context& context, const std::string& path);

}  // namespace gapless::privacy

// The host's memory, for work that is planned before it starts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gapless/context.hpp"
#include "gapless/error.hpp"

namespace gapless {

/// A refusal for want of the host's memory.
class Shortage : public Error {
 public:
  Shortage(const std::string& message, std::string_view given_work, std::int64_t lacking)
      : Error(ErrorKind::bad_option, message), work(given_work), lacking_bytes(lacking) {}

  std::string_view work;  ///< A literal, such as "this fit".
  std::int64_t lacking_bytes;
};

/// What is free, within `Context::memory` unless that is a cap on a GPU.
std::int64_t host_budget(const Context& context);

/// Throws, with both numbers, if `work` needs more than is free.
void require_memory(std::string_view work, std::int64_t needed, std::int64_t free);

}  // namespace gapless

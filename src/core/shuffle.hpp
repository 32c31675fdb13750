#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/random.hpp"

namespace gapless {

/// Fisher and Yates's shuffle. Unlike `std::shuffle`, it is the same under every library.
template <class T>
void shuffle(std::vector<T>& items, const Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random.bits(left) % left]);
  }
}

}  // namespace gapless

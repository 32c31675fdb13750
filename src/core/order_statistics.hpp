// Each of these reorders its values, of which there must be some.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace gapless {

/// The value that sorting would bring to `place`.
auto value_of_rank(auto&& values, std::int64_t place) {
  const auto nth = std::begin(values) + place;
  std::nth_element(std::begin(values), nth, std::end(values));
  return *nth;
}

/// `share` is at least 0 and below 1.
auto value_at_share(auto&& values, double share) {
  return value_of_rank(values, static_cast<std::int64_t>(share * std::size(values)));
}

/// Of an even number of values, the greater of the two in the middle.
auto upper_median(auto&& values) {
  return value_of_rank(values, std::ssize(values) / 2);
}

}  // namespace gapless

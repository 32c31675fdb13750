#pragma once

#include <vector>

#include "gapless/feature.hpp"
#include "tensor_features/tallies.hpp"

namespace gapless {

/// The fibers, or the slices, of all families. A long double holds the product of any sizes.
struct FamilySizes {
  /// `free_modes` is 1 for fibers and 2 for slices.
  FamilySizes(const std::vector<std::int64_t>& sizes, int free_modes);

  long double members = 0;
  long double neighbours = 0;  ///< Pairs of consecutive members within a family.
  long double smallest = 0;
  long double largest = 0;
};

/// Every scalar feature, in the order of the manual.
std::vector<Feature> tensor_scalars(const std::vector<std::int64_t>& sizes,
                                    const TensorTallies& tallies);

}  // namespace gapless

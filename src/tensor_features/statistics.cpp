#include "tensor_features/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace gapless {
namespace {

long double ratio_or_zero(long double above, long double below) {
  return below == 0 ? 0 : above / below;
}

long double product_without(const std::vector<std::int64_t>& sizes, int one, int other) {
  long double product = 1;
  for (int mode = 0; mode < std::ssize(sizes); ++mode) {
    if (mode != one && mode != other) product *= sizes[mode];
  }
  return product;
}

/// The sums are first moved, exactly, to the whole number nearest the mean. So nothing cancels
/// where the counts are large and nearly alike.
long double deviation_of(const tensor_steps::Tally& tally, long double members) {
  const auto centre = static_cast<__int128_t>(std::llround(ratio_or_zero(tally.sum, members)));
  const __int128_t moved = centre == 0 ? 0 : centre * std::llround(members);
  const auto sum = static_cast<long double>(tally.sum - moved);
  const auto squares = static_cast<long double>(static_cast<__int128_t>(tally.squares) -
                                                centre * (2 * __int128_t{tally.sum} - moved));
  return std::sqrt(ratio_or_zero(squares - sum * ratio_or_zero(sum, members), members));
}

}  // namespace

FamilySizes::FamilySizes(const std::vector<std::int64_t>& sizes, int free_modes) {
  bool is_first = true;
  for (int one = 0; one < std::ssize(sizes); ++one) {
    for (int other = one; other < std::ssize(sizes); ++other) {
      if ((one == other) != (free_modes == 1)) continue;
      const long double size = product_without(sizes, one, other);
      members += size;
      neighbours += std::max(size - 1, 0.0L);
      smallest = is_first ? size : std::min(smallest, size);
      largest = std::max(largest, size);
      is_first = false;
    }
  }
}

std::vector<Feature> tensor_scalars(const std::vector<std::int64_t>& sizes,
                                    const TensorTallies& tallies) {
  std::vector<Feature> features;
  const auto add = [&](const std::string& name, long double value) {
    features.push_back({name, static_cast<double>(value)});
  };
  const auto add_list = [&](const std::string& list, const tensor_steps::Tally& tally,
                            const FamilySizes& families) {
    const long double mean = ratio_or_zero(tally.sum, families.members);
    const std::int64_t least =
        tally.members < families.members ? 0 : std::min(tally.least, tally.most);
    add("avg_" + list, mean);
    add("max_" + list, tally.most);
    add("min_" + list, least);
    add("adj_" + list, ratio_or_zero(tally.jumps, families.neighbours));
    add("dev_" + list, tally.most - least);
    add("cv_" + list, ratio_or_zero(deviation_of(tally, families.members), mean));
  };
  const FamilySizes fibers(sizes, 1);
  const FamilySizes slices(sizes, 2);
  add("fiber_count", fibers.members);
  add("slice_count", slices.members);
  add("fiber_ratio", ratio_or_zero(fibers.members, fibers.smallest));
  add("slice_ratio", ratio_or_zero(slices.members, slices.smallest));
  add("nnz", tallies.nonzeros);
  add("density", ratio_or_zero(tallies.nonzeros, product_without(sizes, -1, -1)));
  add_list("nnz_per_slice", tallies.nnz_per_slice, slices);
  add_list("nnz_per_fiber", tallies.nnz_per_fiber, fibers);
  add_list("fibers_per_slice", tallies.fibers_per_slice, slices);
  add("nonempty_fiber_count", tallies.nnz_per_fiber.members);
  add("nonempty_slice_count", tallies.nnz_per_slice.members);
  return features;
}

}  // namespace gapless

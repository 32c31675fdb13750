#include "matrix_features/storage_shape.hpp"

#include "core/arithmetic.hpp"
#include "kernels/buffer.hpp"

namespace gapless {

std::int64_t count_diagonals(Device& device, const SparsePattern& pattern, const Bandwidths& band) {
  const std::int64_t bit_words = ceil_div(std::int64_t{band.lower} + band.upper + 1, 32);
  const int hash_bits = static_cast<int>(std::bit_width(2 * std::uint64_t(pattern.entries()) - 1));
  const std::int64_t hash_words = std::int64_t{1} << hash_bits;
  Buffer<std::uint32_t> words(device, std::min(bit_words, hash_words));
  words.zero();
  return device.patterns().count_entries(
      pattern, OpensDiagonal{words.data(), band.lower, hash_words < bit_words ? hash_bits : 0});
}

double pattern_symmetry(PatternKernels& kernels, const SparsePattern& pattern) {
  if (pattern.rows.count != pattern.columns) return 0;
  if (pattern.entries() == 0) return 1;
  const std::int64_t others = pattern.entries() - kernels.count_entries(pattern, IsOnDiagonal());
  if (others == 0) return 1;
  return 2.0 * kernels.count_entries(pattern, IsMirrored{pattern.rows}) / others;
}

}  // namespace gapless

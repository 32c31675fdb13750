#pragma once

#include <span>
#include <vector>

namespace gapless {

/// Two square matrices, to multiply the factors by.
struct Balance {
  std::vector<double> left;
  std::vector<double> right;
};

/// Of all factors with one product, the ridge is least on those that share each singular value
/// equally. Alternation finds them only slowly; this goes there at once, from the Gram matrices
/// (`width` by `width`). Places from `rank` on are left as they are.
Balance balance_factors(std::span<const double> left_gram, std::span<const double> right_gram,
                        int width, int rank);

}  // namespace gapless

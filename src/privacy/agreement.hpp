// Whether a completed table belongs to a key and an original. Once unmasked it must show the
// original's known cells again. Differences are judged in the masked table's units, of order 1.
#pragma once

#include <cstdint>
#include <optional>

#include "gapless/table.hpp"
#include "privacy/key.hpp"

namespace gapless::privacy {

struct Agreement {
  std::int64_t known = 0;
  std::int64_t exact = 0;      ///< To the rounding of float32.
  std::int64_t different = 0;  ///< By more than rounding to two decimals, or absent.
  Cell first_different;

  [[nodiscard]] bool is_mostly_exact() const { return 2 * exact >= known; }
};

Agreement agreement_of(const Context& context, const Key& key, const Matrix& unmasked,
                       const Matrix& original);

/// Whether the differences are those of a tool that gives its estimate for known cells too. Such
/// a tool takes noise away and leaves the mask. Another table brings noise of its own, and another
/// key has other random vectors. Keys that share their vectors are too alike, so under given
/// vectors nothing passes. Returns the differences' size, beside the known cells' variation.
std::optional<double> smoothed_share(const MaskKey::Parts& parts, const Matrix& unmasked,
                                     const Matrix& original);

}  // namespace gapless::privacy

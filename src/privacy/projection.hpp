// The curious server's side of an audit. It is given no key and no true value.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/masking.hpp"

namespace gapless::privacy {

struct Recovery {
  std::vector<double> values;  ///< The column over its scale.
  double own_weight = 0;
};

/// Takes the least-squares fit by the vectors out of one column's masked cells, which lie in
/// `rows`. The fit's coefficients are about the column's shares, and its own weight is the rest
/// of 1.
Recovery recover_column(const PublicVectors& vectors, std::span<const std::int64_t> rows,
                        std::span<const double> masked);

}  // namespace gapless::privacy

#pragma once

#include <span>
#include <vector>

#include "kernels/low_rank_types.hpp"

namespace gapless {

/// What balancing needs to know of a factor.
struct FactorSummary {
  std::span<const double> gram;
  Unknowns unknowns;
};

/// Two square matrices, to multiply the factors by.
struct Balance {
  std::vector<double> left;
  std::vector<double> right;
};

/// Many pairs of factors have one product. The ridge is least on those that leave their means to
/// the offsets and share each singular value equally. Alternation drifts there only slowly; this
/// goes at once. All matrices are `width` by `width`.
Balance balance_factors(const FactorSummary& left, const FactorSummary& right, int width);

}  // namespace gapless

#pragma once

#include <algorithm>
#include <cmath>

namespace gapless {

/// A count of paths that cannot overflow. Those across a grid soon pass the range of a double.
struct WideCount {
  double digits = 0;
  int exponent = 0;

  void add(const WideCount& term) {
    if (term.exponent == exponent) {
      digits += term.digits;
    } else {
      const int common = std::max(exponent, term.exponent);
      digits =
          std::ldexp(digits, exponent - common) + std::ldexp(term.digits, term.exponent - common);
      exponent = common;
    }
    if (digits > 0x1p512) *this = {digits * 0x1p-512, exponent + 512};
  }

  [[nodiscard]] double share_of(const WideCount& whole) const {
    const double ratio = digits / whole.digits;
    return exponent == whole.exponent ? ratio : std::ldexp(ratio, exponent - whole.exponent);
  }
};

}  // namespace gapless

// Numbers to and from text, exactly and without regard to the locale.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gapless/matrix.hpp"
#include "table/text.hpp"

namespace gapless {

/// The powers of ten that a double holds exactly.
constexpr std::array<double, 23> powers_of_ten = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/// Reads a decimal such as "-12.5" at `at`, and returns where it ends, or null if it is not of
/// the plain kind. Up to 15 digits and their power of ten are both exact, so that one division
/// rounds correctly (Clinger's fast path).
inline const char* scan_plain_decimal(const char* at, const char* end, double& value) {
  constexpr int most_digits = 15;
  const bool negative = at != end && *at == '-';
  at += negative;
  std::uint64_t mantissa = 0;
  const auto take_digits = [&] {
    const char* first = at;
    for (; at != end && is_digit(*at); ++at) mantissa = mantissa * 10 + (*at - '0');
    return at - first;
  };
  const auto whole_digits = take_digits();
  std::ptrdiff_t decimals = 0;
  if (at != end && *at == '.') {
    ++at;
    decimals = take_digits();
  }
  if (whole_digits + decimals == 0 || whole_digits + decimals > most_digits) return nullptr;
  value = static_cast<double>(static_cast<std::int64_t>(mantissa)) / powers_of_ten[decimals];
  if (negative) value = -value;
  return at;
}

/// The number that is the whole of `text`. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Appends the shortest text that reads back as `value`.
void append_exact(std::string& text, double value);
void append_exact(std::string& text, float value);

/// Prints estimates with two digits more than the measurements around them have.
class FillFormat {
 public:
  explicit FillFormat(const Matrix& known);

  void append(std::string& text, double value) const;

 private:
  int digits_;
};

}  // namespace gapless

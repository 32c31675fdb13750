// Numbers with all the digits of a double, as programs print them, read without a loop over
// letters.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <string_view>

#include "io/field_scan.hpp"

namespace gapless {

#ifdef __x86_64__

/// Sets `others` if one of the `count` letters before `end`, at most 16, is no digit.
inline std::int64_t digits_before(const char* end, std::ptrdiff_t count, int& others) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(end - 16));
  const __m128i digits =
      _mm_and_si128(_mm_sub_epi8(bytes, _mm_set1_epi8('0')), last_bytes(static_cast<int>(count)));
  others |= _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(128 - 10)));
  return join_digits(digits);
}

/// A power of ten as `significand` times two to the `exponent`, rounded down.
struct BinaryPower {
  std::uint64_t significand = 0;
  int exponent = 0;
};

inline constexpr int most_decimal_power = 27;

inline constexpr auto binary_powers = [] {
  std::array<BinaryPower, 2 * most_decimal_power + 1> powers;
  std::uint64_t fives = 1;
  for (int power = 0; power <= most_decimal_power; ++power, fives *= 5) {
    const int bits = 64 - std::countl_zero(fives);
    const auto inverse = static_cast<std::uint64_t>((__uint128_t{1} << (63 + bits)) / fives);
    powers[most_decimal_power - power] = {inverse, -power - 63 - bits};
    powers[most_decimal_power + power] = {fives << (64 - bits), power - 64 + bits};
  }
  return powers;
}();

/// `digits` times ten to the `power`, after Eisel and Lemire. The upper half of the product is less
/// than 2 too small, which matters only next to the middle between two doubles: there it gives up.
inline bool scale_decimal(std::uint64_t digits, std::int64_t power, bool is_negative,
                          double& value) {
  if (digits == 0 || std::abs(power) > most_decimal_power) return false;
  const auto [significand, exponent] = binary_powers[most_decimal_power + power];
  const int zeros = std::countl_zero(digits);
  const auto product = static_cast<std::uint64_t>(__uint128_t{digits << zeros} * significand >> 64);
  const int spare = 10 + static_cast<int>(product >> 63);
  const std::uint64_t half = std::uint64_t{1} << (spare - 1);
  const std::uint64_t rounded = ((product >> (spare - 1)) + 1) >> 1;
  constexpr int bias = 1022 + 52;  // The leading bit of `rounded` adds the last 1.
  const std::uint64_t scale = bias + 64 - zeros + exponent + spare;
  value = std::bit_cast<double>(((scale << 52) + rounded) | std::uint64_t{is_negative} << 63);
  return half - (product & (2 * half - 1)) > 1;
}

/// Reads a field such as "-3.9278647303517201e-01" exactly. False for one that has not one digit
/// before a point, has too many after it, or is too near the start of `text`, which holds it.
inline bool read_long_decimal(std::string_view field, std::string_view text, double& value) {
  if (field.size() < 4 || field.data() - text.data() < 32) return false;
  const bool is_negative = field[0] == '-';
  const char* const fraction = field.data() + is_negative + 2;
  const char* const end = field.data() + field.size();
  if (!is_digit(fraction[-2]) || fraction[-1] != '.') return false;

  const __m128i tail = _mm_loadu_si128(reinterpret_cast<const __m128i*>(end - 16));
  const unsigned marks = _mm_movemask_epi8(
      _mm_and_si128(_mm_cmpeq_epi8(_mm_or_si128(tail, _mm_set1_epi8(' ')), _mm_set1_epi8('e')),
                    last_bytes(static_cast<int>(std::min<std::ptrdiff_t>(6, end - fraction)))));
  int others = 0;
  std::int64_t power = 0;
  const char* const mark = end - 16 + std::countr_zero(marks | 0x10000);
  if (mark != end) {
    if (!is_digit(end[-1])) return false;
    power = digits_before(end, end - mark - 1 - !is_digit(mark[1]), others);
    if (!is_digit(mark[1]) && mark[1] != '-' && mark[1] != '+') return false;
    power = mark[1] == '-' ? -power : power;
  }

  const std::ptrdiff_t decimals = mark - fraction;
  const std::int64_t whole = fraction[-2] - '0';
  if (decimals > (whole == 0 ? 22 : 17)) return false;
  const std::ptrdiff_t low = std::min<std::ptrdiff_t>(decimals, 16);
  const std::int64_t high = digits_before(mark - 16, decimals - low, others);
  const std::int64_t rest = digits_before(mark, low, others);
  if (others != 0 || high >= 900) return false;
  const auto unit =
      static_cast<std::int64_t>(powers_of_ten[std::min<std::ptrdiff_t>(decimals, 17)]);
  const std::int64_t digits = whole * unit + high * 10'000'000'000'000'000 + rest;
  return scale_decimal(digits, power - decimals, is_negative, value);
}

#else

inline bool read_long_decimal(std::string_view /*field*/, std::string_view /*text*/,
                              double& /*value*/) {
  return false;
}

#endif

}  // namespace gapless

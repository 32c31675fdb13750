// Numbers with all the digits of a double, as programs print them, read without a loop over
// letters.
#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstring>
#include <string_view>

#include "io/field_scan.hpp"

namespace gapless {

#if defined(__SSE2__) && LDBL_MANT_DIG == 64

/// Sets `others` if one of the `count` letters before `end`, at most 16, is no digit.
inline std::int64_t digits_before(const char* end, std::ptrdiff_t count, int& others) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(end - 16));
  const __m128i digits =
      _mm_and_si128(_mm_sub_epi8(bytes, _mm_set1_epi8('0')), last_bytes(static_cast<int>(count)));
  others |= _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(128 - 10)));
  return join_digits(digits);
}

/// `digits` times ten to the `power`. Both are exact in 64 bits, so that their product is rounded
/// once. Rounding it again to a double is right unless it has come to lie just between two.
inline bool scale_decimal(std::int64_t digits, std::int64_t power, double& value) {
  static constexpr auto powers = [] {
    std::array<long double, 28> list{1};
    for (std::size_t at = 1; at < list.size(); ++at) list[at] = 10 * list[at - 1];
    return list;
  }();
  if (std::abs(power) >= std::ssize(powers)) return false;
  const long double wide = power < 0 ? digits / powers[-power] : digits * powers[power];
  std::uint64_t significand = 0;
  std::memcpy(&significand, &wide, sizeof significand);
  value = static_cast<double>(wide);
  return (significand & 0x7ff) != 0x400;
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
  return scale_decimal(digits * (1 - 2 * is_negative), power - decimals, value) && digits != 0;
}

#else

inline bool read_long_decimal(std::string_view /*field*/, std::string_view /*text*/,
                              double& /*value*/) {
  return false;
}

#endif

}  // namespace gapless

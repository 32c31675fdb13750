// Finding and reading fields of numbers sixteen bytes at a time. A loop over single letters spends
// most of its time on mispredicted branches, as no two numbers need have the same length.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/cells.hpp"
#include "io/csv_syntax.hpp"
#include "table/numbers.hpp"

namespace gapless {

/// Yields the places of a letter in a record, and then the record's end. It ignores quotes.
class LetterScan {
 public:
  /// `text` holds `record`, and all of it may be read.
  LetterScan(std::string_view record, std::string_view text, char letter)
      : block_(record.data()),
        end_(record.data() + record.size()),
        readable_end_(text.data() + text.size()),
        letter_(letter),
        places_(scan_block()) {}

  /// Not to be called again once it has returned the end.
  const char* next() {
    while (places_ == 0) {
      block_ += block_bytes;
      places_ = scan_block();
    }
    const char* place = block_ + std::countr_zero(places_);
    places_ &= places_ - 1;
    return place;
  }

 private:
  static constexpr int block_bytes = 64;

  [[nodiscard]] std::uint64_t scan_block() const {
    std::uint64_t places = 0;
    const auto readable = std::min<std::ptrdiff_t>(block_bytes, readable_end_ - block_);
    int at = 0;
#ifdef __SSE2__
    for (; at + 16 <= readable; at += 16) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block_ + at));
      const std::uint64_t found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(letter_)));
      places |= found << at;
    }
#endif
    for (; at < readable; ++at) places |= std::uint64_t{block_[at] == letter_} << at;
    if (end_ - block_ < block_bytes) places |= std::uint64_t{1} << (end_ - block_);
    return places;
  }

  const char* block_;
  const char* end_;
  const char* readable_end_;
  char letter_;
  std::uint64_t places_;
};

/// The true end of a field that `delimiters` cut as `piece`: later, if quotes hide a delimiter.
inline const char* past_quotes(LetterScan& delimiters, std::string_view piece,
                               const char* record_end, char delimiter) {
  const char* stop = piece.data() + piece.size();
  if (!piece.starts_with('"') && !piece.starts_with(' ')) return stop;
  const char* closed = field_end(piece.data(), record_end, delimiter);
  while (stop < closed) stop = delimiters.next();
  return stop;
}

#ifdef __SSE2__

/// Sixteen bytes of which the last `count` are all ones.
inline __m128i last_bytes(int count) {
  alignas(32) static constexpr std::array<std::int64_t, 4> zeros_then_ones = {0, 0, -1, -1};
  const char* bytes = reinterpret_cast<const char*>(zeros_then_ones.data());
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + count));
}

/// The number that sixteen digits spell, by joining neighbours into pairs, fours and eights.
inline std::int64_t join_digits(__m128i digits) {
  const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
  const __m128i eights =
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10'000));
  return std::int64_t{_mm_cvtsi128_si32(eights)} * 100'000'000 +
         _mm_cvtsi128_si32(_mm_srli_si128(eights, 4));
}

/// Reads a field such as "-12.5" exactly, or an empty one as NaN. False for any other, or if it
/// is too long or too near the ends of `text`, which holds it.
inline bool read_short_decimal(std::string_view field, std::string_view text, char decimal_mark,
                               double& value) {
  const char* end = field.data() + field.size();
  if (field.size() > 16 || end - text.data() < 16 || end == text.data() + text.size()) return false;
  const bool is_negative = *field.data() == '-';
  const int length = static_cast<int>(field.size()) - is_negative;

  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(end - 16));
  const __m128i digits = _mm_and_si128(_mm_sub_epi8(bytes, _mm_set1_epi8('0')), last_bytes(length));
  const unsigned others = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(128 - 10)));
  const unsigned points = _mm_movemask_epi8(
      _mm_cmpeq_epi8(digits, _mm_set1_epi8(static_cast<char>(decimal_mark - '0'))));
  const bool has_point = points != 0;
  const bool lacks_digits = (length == has_point) & !field.empty();
  if ((others != points) | ((points & (points - 1)) != 0) | lacks_digits) return false;

  // The digits before the point move up to close the gap.
  const int unmoved = std::countl_zero(points << 16 | 0x8000);
  const __m128i stay = last_bytes(unmoved);
  const __m128i closed =
      _mm_or_si128(_mm_and_si128(stay, digits), _mm_andnot_si128(stay, _mm_slli_si128(digits, 1)));
  static constexpr std::array<double, 3> factors = {1, -1, hole<>};
  value = static_cast<double>(join_digits(closed)) / powers_of_ten[unmoved % 16] *
          factors[is_negative + 2 * field.empty()];
  return true;
}

#else

inline bool read_short_decimal(std::string_view /*field*/, std::string_view /*text*/,
                               char /*decimal_mark*/, double& /*value*/) {
  return false;
}

#endif

}  // namespace gapless

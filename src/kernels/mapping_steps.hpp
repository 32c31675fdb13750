// The arithmetic of a mapping, written once for all back ends.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "gapless/mapping.hpp"

namespace gapless {

/// Holds any sum of int64 values times 32-bit weights.
__extension__ using Int128 = __int128;

/// What terms are combined in. A float32 sum would stop growing at 2^24 times its terms.
template <class T>
using Total = std::conditional_t<std::is_integral_v<T>, Int128, double>;

enum class ValueType : std::uint8_t { float32, float64, int64 };

template <class T>
constexpr ValueType value_type = std::is_integral_v<T>      ? ValueType::int64
                                 : std::is_same_v<T, float> ? ValueType::float32
                                                            : ValueType::float64;

/// Calls `visit` with a zero of the type.
template <class Visit>
void with_type(ValueType type, Visit visit) {
  if (type == ValueType::float32) return visit(0.0F);
  if (type == ValueType::float64) return visit(0.0);
  visit(std::int64_t{0});
}

constexpr std::int64_t value_bytes(ValueType type) {
  return type == ValueType::float32 ? sizeof(float) : sizeof(double);
}

constexpr std::int64_t total_bytes(ValueType type) {
  return type == ValueType::int64 ? sizeof(Int128) : sizeof(double);
}

/// One pass over the rules. A mean takes two; `weight` adds up the weights of its values.
enum class Fold : std::uint8_t { sum, min, max, count, weight };

namespace folds {

constexpr bool is_extreme(Fold fold) {
  return fold == Fold::min || fold == Fold::max;
}

template <class T>
constexpr T hole() {
  if constexpr (std::is_integral_v<T>) {
    return integer_hole;
  } else {
    return std::numeric_limits<T>::quiet_NaN();
  }
}

template <class T>
constexpr bool is_hole(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value == integer_hole;
  } else {
    return value != value;  // NOLINT(misc-redundant-expression): std::isnan is not constexpr.
  }
}

/// The total of no terms. Among floats it is one that no term can be, so that it tells by itself
/// that none arrived: NaN, or for a sum -0.
template <class Sum>
constexpr Sum identity(Fold fold) {
  if constexpr (std::is_floating_point_v<Sum>) {
    return is_extreme(fold) ? hole<Sum>() : -Sum{0};
  } else {
    constexpr Sum beyond = Sum{1} << 126;
    return fold == Fold::min ? beyond : fold == Fold::max ? -beyond : 0;
  }
}

template <class Sum>
constexpr Sum combine(Fold fold, Sum total, Sum term) {
  if (!is_extreme(fold)) return total + term;
  if constexpr (std::is_floating_point_v<Sum>) {
    if (is_hole(total)) return term;
  }
  return (fold == Fold::min ? term < total : term > total) ? term : total;
}

/// The term of a value that is no hole. Adding 0 turns -0 into 0.
template <class Sum, class T>
constexpr Sum term(Fold fold, T value, double weight = 1) {
  if (fold == Fold::count) return 1;
  if (fold == Fold::weight) value = 1;
  if constexpr (std::is_integral_v<T>) {
    return Sum{value} * static_cast<std::int32_t>(weight);
  } else {
    return Sum{value} * static_cast<Sum>(weight) + Sum{0};
  }
}

}  // namespace folds

/// Vectors in device memory, one after another.
struct Batch {
  ValueType type;
  const void* values;
  void* results;
  std::int64_t sources;
  std::int64_t targets;
  std::int64_t vectors;

  template <class T>
  [[nodiscard]] constexpr T read(std::int64_t vector, std::int64_t source) const {
    return source < sources ? static_cast<const T*>(values)[vector * sources + source]
                            : static_cast<const T*>(results)[vector * targets + source - sources];
  }
};

/// What kernels find wrong. It starts as zeros.
struct MappingFaults {
  std::int32_t has_stray_target;
  std::int32_t overflowed;  ///< One more than the last target whose result is out of range.
};

/// Turns totals into results. Each array has `rows` places for each vector.
struct Finish {
  Operator op;
  Batch batch;
  std::int64_t rows;
  const std::int32_t* targets;  ///< The target of each row; null if it is the row's number.
  const void* totals;
  const void* counts;         ///< For a sum of integers; for a mean, the total weights.
  const std::uint8_t* ruled;  ///< Where no term arrived: whether a rule leads here.
  MappingFaults* faults;

  [[nodiscard]] constexpr std::int32_t target_of(std::int64_t row) const {
    return targets ? targets[row] : static_cast<std::int32_t>(row);
  }

  /// False if the result is out of range.
  template <class T>
  [[nodiscard]] constexpr bool store(std::int64_t vector, std::int64_t row) const {
    const std::int64_t at = vector * rows + row;
    Total<T> total = static_cast<const Total<T>*>(totals)[at];
    const Total<T> count = counts ? static_cast<const Total<T>*>(counts)[at] : 1;
    T& result = static_cast<T*>(batch.results)[vector * batch.targets + target_of(row)];
    if (count == 0 || is_untouched(total)) {
      const bool is_zero = op == Operator::count || (op == Operator::sum && ruled[at] == 0);
      result = is_zero ? 0 : folds::hole<T>();
      return true;
    }
    if constexpr (std::is_integral_v<T>) {
      if (op == Operator::mean) total = (2 * total + (total < 0 ? -count : count)) / (2 * count);
      result = static_cast<T>(total);
      return result == total && result != integer_hole;
    } else {
      if (op == Operator::mean) total /= count;
      result = folds::is_hole(total) ? folds::hole<T>() : static_cast<T>(total);
      return true;
    }
  }

 private:
  static constexpr bool is_untouched(double total) {
    return std::bit_cast<std::uint64_t>(total) == std::uint64_t{1} << 63;
  }
  static constexpr bool is_untouched(Int128 total) {
    return total == folds::identity<Int128>(Fold::min) ||
           total == folds::identity<Int128>(Fold::max);
  }
};

}  // namespace gapless

// Computes the values of one network, the targets, from those of others, the sources.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <variant>

#include "gapless/context.hpp"
#include "gapless/on_gpu.hpp"

namespace gapless {

/// What a target makes of the terms that reach it. A term is a rule's weight times its source's
/// value. Holes are left out; if only holes arrive, all but `count` give a hole. With no rule at
/// all, `sum` and `count` give 0 and the others a hole. `mean` divides the sum of the terms by that
/// of their weights, which may not be negative, and gives a hole if that is 0.
enum class Operator : std::uint8_t { sum, min, max, mean, count };

/// The target of a rule that does nothing.
inline constexpr std::int32_t no_target = -1;
/// The hole among int64 values, as NaN is among floats.
inline constexpr std::int64_t integer_hole = std::numeric_limits<std::int64_t>::min();

/// Rule `i` takes source `from[i]`, times `weights[i]`, to target `to[i]`. Several source networks
/// are laid end to end. Source `sources + t` is target `t`; a cycle of targets is an error.
struct Rules {
  std::int64_t sources = 0;
  std::int32_t targets = 0;
  std::span<const std::int32_t> to;
  std::span<const std::int32_t> from;   ///< Empty: there is one rule for each source, in order.
  std::span<const double> weights;      ///< Empty: all are 1.
  std::span<const Operator> operators;  ///< One for each target, or one for all. Empty: `sum`.
};

/// One or more vectors of `sources` values, one after another, and room for as many of `targets`.
template <class T>
struct Vectors {
  std::span<const T> values;
  std::span<T> results;
};

/// With int64, all is exact: a result out of range is an error, and so is a weight that is not a
/// whole number of 32 bits. A mean is rounded to the nearest integer, and a half away from zero.
using AnyVectors = std::variant<Vectors<float>, Vectors<double>, Vectors<std::int64_t>>;

/// Rules that are prepared once and applied often. The same vector gives the same bytes every
/// time, alone or in a batch. One thread uses a mapping at a time.
class Mapping {
 public:
  /// Checks and copies the rules. They are laid out on the device at the first use of each type.
  Mapping(const Context& context, const Rules& rules);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  void apply(const AnyVectors& vectors);
  /// For vectors in the memory of a GPU. They are mapped there, whatever the context's device.
  void apply(const AnyVectors& vectors, const OnGpu& gpu);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Applies rules once. `is_racy` allows atomics, which spare a GPU all preparation; the last
/// digits of a sum of floats may then change from run to run.
void map_values(const Context& context, const Rules& rules, const AnyVectors& vectors,
                bool is_racy = false);

}  // namespace gapless

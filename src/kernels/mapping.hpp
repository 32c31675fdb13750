// Kernels that take values along rules, and combine those that reach the same row.
#pragma once

#include <cstdint>

#include "kernels/mapping_steps.hpp"
#include "kernels/mapping_tiles.hpp"

namespace gapless {

/// One fold of a batch. `totals` and `ruled` have one place for each vector and row, and are
/// overwritten; see `Finish`.
struct Reduction {
  Fold fold;
  Batch batch;
  void* totals;
  std::uint8_t* ruled;
};

/// The sources and weights of rules. Null stands for the rule's number, and for 1.
struct RuleTerms {
  const std::int32_t* from = nullptr;
  const double* weights = nullptr;

  [[nodiscard]] constexpr std::int64_t source(std::int64_t rule) const {
    return from ? from[rule] : rule;
  }
  [[nodiscard]] constexpr double weight(std::int64_t rule) const {
    return weights ? weights[rule] : 1;
  }
};

/// Rules in any order. A row other than `no_target` that is out of range is a fault.
struct RuleList {
  RuleTerms terms;
  const std::int32_t* to = nullptr;
  std::int64_t count = 0;
  std::int64_t rows = 0;
};

/// Rules in the order of their rows.
struct SortedRules {
  RuleTerms terms;
  const std::int64_t* starts;
  std::int64_t rows;
  int lanes;  ///< The GPU threads that share a row: a power of two, up to 32.
  /// If not null, the sources are these totals of an earlier pass, and not the batch.
  const void* partials;
  std::int64_t partials_per_vector;

  template <class T>
  [[nodiscard]] constexpr Total<T> term(const Reduction& reduction, std::int64_t vector,
                                        std::int64_t rule) const {
    const std::int64_t source = terms.source(rule);
    if (partials) {
      return static_cast<const Total<T>*>(partials)[vector * partials_per_vector + source];
    }
    const T value = reduction.batch.read<T>(vector, source);
    return folds::is_hole(value) ? folds::identity<Total<T>>(reduction.fold)
                                 : folds::term<Total<T>>(reduction.fold, value, terms.weight(rule));
  }

  template <class Sum>
  constexpr void store(const Reduction& reduction, std::int64_t vector, std::int64_t row,
                       Sum total) const {
    static_cast<Sum*>(reduction.totals)[vector * rows + row] = total;
    if (reduction.ruled) reduction.ruled[vector * rows + row] = starts[row + 1] > starts[row];
  }
};

class MappingKernels {
 public:
  virtual ~MappingKernels() = default;

  /// Walks the rules as they come. A GPU always uses atomics for that, and has none for the
  /// least or greatest of integers. A CPU uses them only if `is_racy`.
  virtual void scatter(const RuleList& rules, const Reduction& reduction, bool is_racy,
                       MappingFaults* faults) = 0;
  /// Combines each row's terms in a fixed order.
  virtual void gather(const SortedRules& rules, const Reduction& reduction) = 0;

  /// What a plan of tiles must fit.
  [[nodiscard]] virtual TileLimits tile_limits() const = 0;
  /// Leaves one total for each vector of floats and each run. `ruled` is not used.
  virtual void fold_tiles(const Tiles& tiles, const Reduction& reduction) = 0;

  virtual void finish(const Finish& finish) = 0;
};

}  // namespace gapless

#pragma once

#include <memory>
#include <optional>

#include "lowrank/als.hpp"
#include "lowrank/sgd.hpp"
#include "shards/shards.hpp"
#include "shards/stored_lines.hpp"

namespace gapless {

/// Fits cells that are all in one device's memory, by either solver. What only one of them needs,
/// such as the cells in the order of the columns, is kept only until the other runs.
template <class T>
class Solver {
 public:
  /// The cells must outlive this.
  Solver(const Context& context, Device& device, const DenseCells<T>& cells);
  Solver(const Context& context, Device& device, StoredLines<T> rows, std::int64_t columns);

  [[nodiscard]] bool is_sparse() const { return dense_.values == nullptr; }
  [[nodiscard]] FactorPair<T> new_factors(const AlsSettings& settings) const;

  /// Fits from nothing, or else on from `factors`, whose places before `given_rank` are set.
  AlsOutcome fit(const AlsSettings& settings, FactorPair<T>& factors,
                 std::optional<int> given_rank = std::nullopt);
  /// Fits the left factor to the right one.
  void fit_rows(const AlsSettings& settings, FactorPair<T>& factors);

 private:
  const Shards<T>& shards();
  Sgd<T>& sgd();

  const Context& context_;
  Device& device_;
  std::int64_t row_count_;
  std::int64_t columns_;
  DenseCells<T> dense_;  ///< Without values if the cells came as rows.
  std::unique_ptr<StoredLines<T>> rows_;
  std::optional<Shards<T>> shards_;
  std::optional<Sgd<T>> sgd_;
};

}  // namespace gapless

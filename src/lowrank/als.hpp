#pragma once

#include <utility>

#include "comm/ranks.hpp"
#include "gapless/context.hpp"
#include "lowrank/factor_pair.hpp"
#include "lowrank/half_step.hpp"
#include "lowrank/settings.hpp"
#include "shards/shards.hpp"

namespace gapless {

/// Low-rank completion by alternating least squares, on cells and factors in a device's memory.
/// Every rank makes one, over its own rows, and makes the same calls.
template <class T>
class Als {
 public:
  /// Both factors start as zero, but for the constants that go with offsets.
  Als(const Context& context, Device& device, Ranks& ranks, const Shards<T>& shards,
      const AlsSettings& settings);
  Als(const Context& context, Device& device, Ranks& ranks, const Shards<T>& shards,
      const AlsSettings& settings, FactorPair<T> factors);

  [[nodiscard]] Lines<T> factor(Side side) const { return factors_[side]; }
  FactorPair<T> factors() && { return std::move(factors_); }

  /// Fits from nothing.
  AlsOutcome fit();
  /// Fits on from the caller's factors, of which the places before `given_rank` are set.
  AlsOutcome resume(int given_rank);
  /// Fits the left factor to the caller's right factor.
  void fit_rows();

 private:
  [[nodiscard]] StepPlan plan(Side side, StepMethod method) const;
  [[nodiscard]] StepMethod chosen_method() const;
  void survey();
  void add_random_places(int first_place);
  /// Returns whether there was any call to.
  bool balance();
  AlsOutcome alternate();

  const Context& context_;
  Device& device_;
  Ranks& ranks_;
  const Shards<T>& shards_;
  AlsSettings settings_;
  int used_;
  int width_;
  FactorPair<T> factors_;
  HalfStep<T> half_step_;
  Survey survey_;
  double all_rows_ = 0;  ///< Over all ranks.
};

}  // namespace gapless

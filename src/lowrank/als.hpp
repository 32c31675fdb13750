#pragma once

#include <utility>
#include <vector>

#include "comm/ranks.hpp"
#include "gapless/context.hpp"
#include "lowrank/factor_pair.hpp"
#include "lowrank/half_step.hpp"
#include "lowrank/pace.hpp"
#include "lowrank/settings.hpp"
#include "shards/tour.hpp"

namespace gapless {

/// Low-rank completion by alternating least squares. Every rank makes one, over its own tour, and
/// makes the same calls. It cannot tell where the shards are kept, nor what the other ranks are.
template <class T>
class Als {
 public:
  /// The left factor is that of the tour.
  Als(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
      const AlsSettings& settings, FactorPair<T>& factors, const Schedule& schedule = {});

  void watch(Watch watch) { watch_ = std::move(watch); }
  /// During a watch, what `go_on` needs beside the factors.
  [[nodiscard]] std::vector<double> record();
  /// Fits on from where a record was taken.
  AlsOutcome go_on(const std::vector<double>& record);

  /// Fits from clear factors.
  AlsOutcome fit();
  /// Fits on from the caller's factors, of which the places before `given_rank` are set.
  AlsOutcome resume(int given_rank);
  /// Fits the left factor to the caller's right factor.
  void fit_rows();

 private:
  [[nodiscard]] StepPlan plan(Side side, StepMethod method) const;
  [[nodiscard]] StepMethod chosen_method() const;
  /// Counts the cells, and gives the pace to start at.
  Pace survey();
  void add_random_places(int first_place);
  void start_by_power();
  void start_under_ridge();
  /// Returns whether there was any call to.
  bool balance();
  AlsOutcome alternate();
  void sweep(StepMethod method);
  void keep(Record& record);

  const Context& context_;
  Device& device_;
  Ranks& ranks_;
  Tour<T>& tour_;
  AlsSettings settings_;
  int used_;
  int width_;
  FactorPair<T>& factors_;
  bool shares_visits_;
  HalfStep<T> half_step_;
  Survey survey_;
  double all_rows_ = 0;  ///< Over all ranks.
  Pace pace_;
  int sweeps_ = 0;
  Watch watch_;
};

}  // namespace gapless

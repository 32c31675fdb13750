#pragma once

#include <string>
#include <vector>

#include "complete/calibration.hpp"
#include "complete/grid_map.hpp"
#include "complete/model_parts.hpp"
#include "complete/results.hpp"
#include "complete/temporal_plan.hpp"

namespace gapless {

/// The engine learns its combination on part of the hidden cells, so it needs more than a search.
constexpr TrialSize temporal_trial_size{.share = 0.125, .most = 1'000'000};

/// One of the methods for time series, fitted to one table.
class TemporalMethod {
 public:
  /// The first trial gives the fills. Any others only add to the checked cells.
  TemporalMethod(const Job& job, Method method, Effort effort, const TemporalPlan& plan,
                 const Trials& trials);

  [[nodiscard]] const std::string& device_name() const { return device_name_; }
  /// The hidden cells that the engine kept back.
  [[nodiscard]] const CheckedCells& checked() const { return checked_; }
  /// Of another method's estimates on the same trials, those of the checked cells.
  [[nodiscard]] TrialEstimates on_checked(const TrialEstimates& estimates) const;

  /// Hands over the fills and what there is to save. The last call on an object.
  void finish(Fitted& fitted, Model::Parts& model);

 private:
  void add_checks(const Trial& trial, const std::vector<temporal::Check>& checks);

  const Job& job_;
  GridMap map_;
  TemporalPart part_;
  temporal::Fills fills_;
  std::string device_name_;
  CheckedCells checked_;
  std::vector<std::vector<std::int64_t>> checked_indices_;
};

}  // namespace gapless

#pragma once

#include <utility>

#include "comm/ranks.hpp"
#include "lowrank/sgd.hpp"
#include "lowrank/tour_survey.hpp"

namespace gapless {

/// `Sgd` over a tour of sparse shards, with the calls of `Als`. There must be only one rank: the
/// mean of the factors that several reach apart is no fit of their rows.
template <class T>
class TouredSgd final : SgdKernel<T> {
 public:
  TouredSgd(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
            const AlsSettings& settings, FactorPair<T>& factors);

  void watch(Watch watch) { watch_ = std::move(watch); }
  [[nodiscard]] std::vector<double> record() const { return record_(); }
  AlsOutcome fit() { return go_on({}); }
  AlsOutcome go_on(const std::vector<double>& record);

 private:
  void run(const SgdEpoch<T>& epoch, double* squared_error) override;
  void copy_sampled_lines(const Stop<T>& stop);

  const Context& context_;
  Device& device_;
  Tour<T>& tour_;
  AlsSettings settings_;
  FactorPair<T>& factors_;
  TourSurvey survey_;
  /// The rate follows the left factor of a tall table, so some of its lines stay in the device.
  std::int64_t sample_step_;
  Buffer<T> sample_room_;
  Lines<T> sample_;
  Watch watch_;
  std::function<std::vector<double>()> record_;
};

}  // namespace gapless

#pragma once

#include <utility>

#include "comm/ranks.hpp"
#include "lowrank/sgd.hpp"
#include "lowrank/tour_survey.hpp"

namespace gapless {

/// `Sgd` over a tour of sparse shards, with the calls of `Als`. In an epoch each rank descends
/// through the shards that it visits, and then the ranks take the mean of their right factors.
template <class T>
class TouredSgd final : SgdKernel<T> {
 public:
  /// `first_row` is where the tour's rows begin among those of all ranks.
  TouredSgd(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
            const AlsSettings& settings, FactorPair<T>& factors, std::int64_t first_row);

  void watch(Watch watch) { watch_ = std::move(watch); }
  [[nodiscard]] std::vector<double> record() const { return record_(); }
  AlsOutcome fit() { return go_on({}); }
  AlsOutcome go_on(const std::vector<double>& record);

 private:
  void run(const SgdEpoch<T>& epoch, double* squared_error) override;
  void copy_sampled_lines(const Stop<T>& stop);
  void sum_over_ranks(Lines<T> lines);
  void average_over_ranks(Lines<T> right, int constant);

  const Context& context_;
  Device& device_;
  Ranks& ranks_;
  Tour<T>& tour_;
  AlsSettings settings_;
  FactorPair<T>& factors_;
  std::int64_t first_row_;
  TourSurvey survey_;
  /// The rate follows the left factor of a tall table, so every rank gets some of its lines.
  std::int64_t sample_step_;
  Buffer<T> sample_room_;
  Lines<T> sample_;
  Watch watch_;
  std::function<std::vector<double>()> record_;
};

}  // namespace gapless

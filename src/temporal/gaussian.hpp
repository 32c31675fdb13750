#pragma once

#include <vector>

#include "gapless/context.hpp"
#include "kernels/array_buffer.hpp"
#include "temporal/panel.hpp"
#include "temporal/spectrum.hpp"

namespace gapless::temporal {

/// What fills a window of steps without a fit.
struct GaussianModel {
  std::vector<float> centres;
  std::vector<float> spreads;
  Powers powers;  ///< On the circle of a window.
  std::vector<float> precisions;
};

/// The Gaussian candidate for one group of series, under one power.
class Gaussian {
 public:
  Gaussian(const Context& context, Device& device, int period, Power power, bool is_fast);

  /// A second call, for the same series with more of them known, goes on from the first.
  Panel fit(const Panel& known);

  /// After `fit`: the model, for windows as long as the steps from `window_start` on.
  GaussianModel model(std::int64_t window_start);

  /// Fills a window with a model as it is, but for the level of the series that have moved.
  Panel apply(const GaussianModel& model, const Panel& known, const std::vector<bool>& has_moved);

 private:
  void measure(const Panel& known);
  [[nodiscard]] Panel standardised(const Panel& known, std::int64_t length) const;
  [[nodiscard]] ArrayBuffer first_guess(Panel known) const;
  [[nodiscard]] Panel restored(const ArrayBuffer& values, std::int64_t steps) const;

  const Context& context_;
  Device& device_;
  int threads_;
  int period_;
  Power power_;
  bool is_fast_;
  std::int64_t steps_ = 0;
  std::uint64_t draws_ = 0;
  GaussianModel model_;
  ArrayBuffer draw_;
  ArrayBuffer mean_;
};

}  // namespace gapless::temporal

#include "hashed/bold_driver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/progress.hpp"

namespace gapless {
namespace {

constexpr double growth = 1.05;
constexpr double cut = 0.5;
constexpr int most_trials = 40;

bool any_moves(const std::vector<float>& rates) {
  return std::ranges::any_of(rates, [](float rate) { return rate > 0; });
}

/// Tries the first epoch at the rates 1, 1/2, 1/4 and so on. A part takes the first that lowers
/// its loss and does better than the next.
void search_first_rates(const Context& context, PartDescent& descent, std::vector<PartFit>& fits) {
  std::vector<float> rates(fits.size(), 1);
  std::vector<double> best(fits.size(), std::numeric_limits<double>::infinity());
  for (int trial = 0; trial < most_trials && any_moves(rates); ++trial) {
    check_stop(context);
    const std::vector<double> losses = descent.take_epoch(0, rates);
    descent.roll_back_all();
    for (std::size_t part = 0; part < fits.size(); ++part) {
      if (rates[part] == 0) continue;
      if (best[part] <= fits[part].loss && !(losses[part] < best[part])) {
        rates[part] = 0;
        continue;
      }
      best[part] = losses[part];
      fits[part].first_rate = rates[part];
      rates[part] /= 2;
    }
  }
}

/// Returns whether the epoch that led to `loss` stands. One that ends in NaN does not.
bool judge(PartFit& fit, double loss, double tolerance) {
  ++fit.epochs;
  const bool stands = loss <= fit.loss;
  if (stands) {
    fit.converged = fit.loss - loss < tolerance;
    fit.loss = loss;
  } else {
    ++fit.rollbacks;
  }
  fit.last_rate *= stands ? growth : cut;
  return stands;
}

}  // namespace

std::vector<PartFit> drive_boldly(const Context& context, PartDescent& descent,
                                  const LshSgdSettings& settings) {
  std::vector<PartFit> fits;
  for (const double loss : descent.losses()) {
    fits.push_back(
        {.first_rate = settings.first_rate.value_or(1), .loss = loss, .converged = loss == 0});
  }
  if (!settings.first_rate) search_first_rates(context, descent, fits);
  for (PartFit& fit : fits) fit.last_rate = fit.first_rate;

  std::vector<float> rates(fits.size());
  for (int epoch = 0; epoch < settings.most_epochs; ++epoch) {
    report_progress(context, "descending", static_cast<double>(epoch) / settings.most_epochs);
    std::ranges::transform(fits, rates.begin(), [](const PartFit& fit) {
      return fit.converged ? 0 : static_cast<float>(fit.last_rate);
    });
    if (!any_moves(rates)) break;
    const std::vector<double> losses = descent.take_epoch(epoch, rates);
    for (int part = 0; part < descent.parts(); ++part) {
      if (rates[part] > 0 && !judge(fits[part], losses[part], settings.tolerance)) {
        descent.roll_back(part);
      }
    }
    descent.keep();
  }
  return fits;
}

}  // namespace gapless

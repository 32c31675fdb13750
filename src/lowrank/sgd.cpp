// Stochastic gradient descent with no rate to choose. No rate can diverge (see kernels/sgd.hpp),
// so the first is large. After that the rate follows Pflug's test: while one epoch moves a factor
// the way the last one did, the fit is still travelling; once moves begin to undo each other, it
// is only bouncing about its answer, and a smaller rate bounces less.
#include "lowrank/sgd.hpp"

#include <algorithm>
#include <cmath>

#include "core/progress.hpp"
#include "lowrank/course.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t sgd_stream = 0x73'6764'0000'0000;

// Sizes of random places, for values of size 1. From a small start, places that have only noise to
// fit stay small. Beside places that are fitted already, they have fewer epochs to grow in.
constexpr double cold_amplitude = 0.005;
constexpr double warm_amplitude = 0.05;

/// Neither the cells nor the ridge should overturn a line in one epoch.
double largest_rate(double magnitude, double ridge) {
  return 1 / std::max(10 * magnitude, ridge);
}

/// 1 where two moves are 60 degrees apart, and about a third in pure noise.
double change_of_rate(double agreement) {
  return std::min(1.25, std::exp2(1.5 * (agreement - 0.5)));
}

}  // namespace

template <class T>
Sgd<T>::Sgd(const Context& context, Device& device, const CompressedLines<T>& rows,
            std::int64_t columns)
    : context_(context),
      device_(device),
      own_kernel_(device.low_rank<T>().open_sgd(rows, columns)),
      kernel_(own_kernel_.get()) {
  Buffer<Survey> survey(device, 1);
  survey.zero();
  device.low_rank<T>().open(SparseCells<T>{.by_row = rows})->add_survey(survey.data());
  survey_ = survey.download()[0];
}

template <class T>
AlsOutcome Sgd<T>::fit(const AlsSettings& settings, FactorPair<T>& factors, int given_rank,
                       const Escort& escort) {
  AlsOutcome outcome{.step = AlsStep::stochastic};
  if (survey_.squares == 0 || places_for(settings) == 0) {
    for (const Side side : sides) factors.clear(side);
    outcome.converged = true;
    return outcome;
  }
  const double magnitude = std::sqrt(survey_.squares / survey_.known);
  for (const Side side : sides) {
    if (!escort.record.empty()) break;
    factors.randomise(side, Random(context_.seed, sgd_stream + (side == Side::rows ? 0 : 1)),
                      given_rank,
                      (given_rank > 0 ? warm_amplitude : cold_amplitude) * std::sqrt(magnitude));
  }
  const double first_rate = largest_rate(magnitude, settings.ridge);
  SgdEpoch<T> epoch{factors[Side::rows],
                    factors[Side::columns],
                    factors.unknowns(Side::rows),
                    factors.unknowns(Side::columns),
                    first_rate,
                    magnitude,
                    magnitude};

  // The side with more lines has fewer cells in each, and is the slower to arrive.
  Lines<T> slower = epoch.left.count > epoch.right.count ? epoch.left : epoch.right;
  if (escort.slower.data != nullptr) slower = escort.slower;
  Course<T> course(device_, slower, places_for(settings), settings.offsets);
  Course<T> without_offsets(device_, slower, std::max(settings.rank, 1), false);
  Buffer<double> squares(device_, 1);
  int calm_epochs = 0;
  double progress = 0;
  const auto keep = [&](Record record) {
    record.keep(outcome.sweeps, outcome.converged, outcome.residual, epoch.rate, epoch.residual,
                calm_epochs, progress);
    course.keep(record);
    without_offsets.keep(record);
    return record.numbers();
  };
  if (!escort.record.empty()) keep(Record(escort.record));
  while (true) {
    if (escort.watch) escort.watch(outcome, [&] { return keep({}); });
    if (outcome.converged || outcome.sweeps >= settings.max_sweeps) return outcome;
    progress = std::clamp(std::log10(first_rate / epoch.rate) / 2, progress, 1.0);
    report_progress(context_, "fitting", progress);
    epoch.order = Random(context_.seed, sgd_stream + 2 + outcome.sweeps++);
    squares.zero();
    kernel_->run(epoch, squares.data());
    course.update();
    without_offsets.update();
    outcome.residual = std::sqrt(squares.download()[0] / survey_.squares);
    epoch.residual = magnitude * std::max(outcome.residual, 1e-6);

    // The error follows the rate too closely to tell when to stop, but the moves do not.
    const bool is_growing = without_offsets.is_growing();
    const bool is_calm =
        !is_growing && course.stride() <= std::sqrt(settings.tolerance) * outcome.residual;
    calm_epochs = is_calm ? calm_epochs + 1 : 0;
    outcome.converged = calm_epochs == 2 || outcome.residual <= settings.tolerance;

    if (!is_growing) epoch.rate *= change_of_rate(course.agreement());
    // A fit that is cut short should not end while it bounces.
    const int epochs_left = settings.max_sweeps - outcome.sweeps;
    epoch.rate = std::min(epoch.rate, first_rate * std::min(1.0, epochs_left / 3.0));
  }
}

template class Sgd<float>;
template class Sgd<double>;

}  // namespace gapless

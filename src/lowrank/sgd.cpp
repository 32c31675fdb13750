// Stochastic gradient descent with no rate to choose. No rate can diverge (see kernels/sgd.hpp),
// so the first is large. After that the rate follows Pflug's test: while one epoch moves a factor
// the way the last one did, the fit is still travelling; once moves begin to undo each other, it
// is only bouncing about its answer, and a smaller rate bounces less.
#include "lowrank/sgd.hpp"

#include <cmath>
#include <utility>

#include "core/progress.hpp"
#include "kernels/arrays.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t sgd_stream = 0x73'6764'0000'0000;

/// Follows a factor from epoch to epoch.
template <class T>
class Course {
 public:
  Course(Device& device, Lines<T> factor)
      : device_(device), factor_(factor), room_(device, 2 * factor.size()), sums_(device, 3) {
    room_.zero();
    mix(before_, 0, 1, factor_.data);
  }

  /// Takes in an epoch's move.
  void update() {
    mix(before_, -1, 1, factor_.data);
    for_each(steps::InnerProduct<T>{before_, before_}, sums_.data());
    for_each(steps::InnerProduct<T>{before_, last_move_}, sums_.data() + 1);
    for_each(steps::InnerProduct<T>{factor_.data, factor_.data}, sums_.data() + 2);
    std::swap(before_, last_move_);
    mix(before_, 0, 1, factor_.data);
    const std::vector<double> sums = sums_.download();
    const double lengths = std::sqrt(sums[0] * std::exchange(last_squares_, sums[0]));
    agreement_ = lengths > 0 ? sums[1] / lengths : 1;
    stride_ = sums[2] > 0 ? std::sqrt(sums[0] / sums[2]) : 0;
  }

  /// The cosine between the last two moves: 1 on a straight course, and -1/2 in pure noise.
  [[nodiscard]] double agreement() const { return agreement_; }
  /// The last move, relative to the factor.
  [[nodiscard]] double stride() const { return stride_; }

 private:
  void for_each(const steps::Any& step, double* sum) {
    device_.arrays().for_each(factor_.count, factor_.width, step, sum);
  }
  void mix(T* to, T kept, T scale, const T* from) {
    for_each(steps::Mix<T>{from, to, scale, kept}, nullptr);
  }

  Device& device_;
  Lines<T> factor_;
  Buffer<T> room_;
  Buffer<double> sums_;
  T* before_ = room_.data();
  T* last_move_ = room_.data() + factor_.size();
  double last_squares_ = 0;
  double agreement_ = 1;
  double stride_ = 0;
};

}  // namespace

template <class T>
Sgd<T>::Sgd(const Context& context, Device& device, const CompressedLines<T>& rows,
            std::int64_t columns)
    : context_(context), device_(device), kernel_(device.low_rank<T>().open_sgd(rows, columns)) {
  Buffer<Survey> survey(device, 1);
  survey.zero();
  device.low_rank<T>().open(SparseCells<T>{.by_row = rows})->add_survey(survey.data());
  survey_ = survey.download()[0];
}

template <class T>
AlsOutcome Sgd<T>::fit(const AlsSettings& settings, FactorPair<T>& factors, int given_rank,
                       Goal goal) {
  AlsOutcome outcome{.step = AlsStep::stochastic};
  if (survey_.squares == 0 || places_for(settings) == 0) {
    for (const Side side : sides) factors.clear(side);
    outcome.converged = true;
    return outcome;
  }
  const double magnitude = std::sqrt(survey_.squares / survey_.known);
  // From a small start, places that have only noise to fit stay small.
  for (const Side side : sides) {
    factors.randomise(side, Random(context_.seed, sgd_stream + (side == Side::rows ? 0 : 1)),
                      given_rank, 0.005 * std::sqrt(magnitude));
  }

  const double largest_rate = std::min(0.1 / magnitude, 1 / std::max(settings.ridge, 1e-9));
  SgdEpoch<T> epoch{factors[Side::rows],
                    factors[Side::columns],
                    factors.unknowns(Side::rows),
                    factors.unknowns(Side::columns),
                    largest_rate,
                    magnitude,
                    magnitude};
  Course<T> course(device_, epoch.right);
  Buffer<double> squares(device_, 1);
  outcome.residual = 1;
  while (!outcome.converged && outcome.sweeps < settings.max_sweeps) {
    report_progress(context_, "fitting", 0);
    epoch.order = Random(context_.seed, sgd_stream + 2 + outcome.sweeps++);
    squares.zero();
    kernel_->run(epoch, squares.data());
    course.update();
    const double last =
        std::exchange(outcome.residual, std::sqrt(squares.download()[0] / survey_.squares));
    epoch.residual = magnitude * std::max(outcome.residual, 1e-6);
    if (course.stride() < 0.5)
      epoch.rate = std::min(largest_rate, epoch.rate * std::exp2(1.5 * (course.agreement() - 0.5)));
    const double gain = 1 - std::pow(outcome.residual / last, 2);
    outcome.converged = outcome.residual <= settings.tolerance ||
                        (std::abs(gain) <= settings.tolerance && course.stride() < 0.02);
    (void)goal;
  }
  return outcome;
}

template class Sgd<float>;
template class Sgd<double>;

}  // namespace gapless

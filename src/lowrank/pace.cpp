#include "lowrank/pace.hpp"

#include <algorithm>
#include <cmath>

#include "gapless/error.hpp"

namespace gapless {
namespace {

// A step in half precision lands about this far from where it should, relative to what it rounds.
constexpr double half_precision_noise = 6e-5;
constexpr int most_iterations = 8;

PassAccuracy above(PassAccuracy accuracy) {
  return accuracy == PassAccuracy::coarse ? PassAccuracy::refined : PassAccuracy::full;
}

}  // namespace

Pace::Pace(const Survey& survey, double tolerance, double epsilon, PassAccuracy start)
    : survey_(survey), tolerance_(tolerance), epsilon_(epsilon), accuracy_(start) {}

double Pace::magnitude() const {
  const double of_values = std::sqrt(survey_.squares / survey_.known);
  return accuracy_ == PassAccuracy::coarse ? of_values : of_values * std::max(residual_, epsilon_);
}

bool Pace::trusts_preconditioner() const {
  // Weak factors can turn without moving the fit much; more iterations are the sign of that.
  return steps_ >= std::ssize(changes_) && changes_[0] < 0.02 && iterations_ == 1 && rate() < 0.5;
}

void Pace::record(const StepTotals& step, PassAccuracy taken_at) {
  if (!std::isfinite(step.squared_error + step.gain + step.leftover)) {
    if (taken_at == PassAccuracy::full) {
      throw Error(ErrorKind::bad_input,
                  "the low-rank fit overflowed; use a larger ridge or double precision");
    }
    accuracy_ = PassAccuracy::full;  // Lines that overflowed were not moved.
    return;
  }
  changes_ = {std::sqrt(std::max(step.gain, 0.0) / survey_.squares), changes_[0], changes_[1]};
  residual_ = std::sqrt(step.squared_error / survey_.squares);
  choose_iterations(step);
  if (++steps_ < std::ssize(changes_)) return;
  judge_convergence(taken_at);
  if (taken_at == accuracy_) choose_accuracy();
  choose_relaxation();
}

void Pace::keep(Record& record) {
  record.keep(changes_[0], changes_[1], changes_[2], steps_, last_sweep_rate_, residual_, accuracy_,
              relaxation_, iterations_, progress_, converged_);
  require_sound_checkpoint(accuracy_ <= PassAccuracy::full && iterations_ <= most_iterations);
}

/// The factor by which steps shrink: the worse of the last two, as the sides may differ.
double Pace::rate() const {
  if (changes_[1] == 0 || changes_[2] == 0) return 1;
  return std::max(changes_[0] / changes_[1], changes_[1] / changes_[2]);
}

void Pace::judge_convergence(PassAccuracy taken_at) {
  const double change = changes_[0];
  // Sides with few lines take small steps by turns with large ones, so judge by whole sweeps too.
  const double sweep_rate = changes_[2] > 0 ? change / changes_[2] : 1;
  const double sweep_change = std::hypot(change, changes_[1]);
  const double remaining = rate() < 1       ? change * rate() / (1 - rate())
                           : sweep_rate < 1 ? sweep_change * sweep_rate / (1 - sweep_rate)
                                            : HUGE_VAL;
  const double share_gained = std::pow(sweep_change / std::max(residual_, epsilon_), 2);
  const bool is_rounding =
      sweep_change < 2 * epsilon_ || (sweep_change < 100 * epsilon_ && sweep_rate > 0.7);
  // Rounding hides whatever remains below its own size.
  const double hidden = taken_at == PassAccuracy::coarse ? 4 * half_precision_noise : 0;
  const double distance = std::min(std::max(remaining, hidden), share_gained);
  converged_ = distance <= tolerance_ || is_rounding;
  if (distance > 0) {
    const double goal = std::clamp(tolerance_, epsilon_, 0.5);
    progress_ = std::clamp(std::log(distance) / std::log(goal), progress_, 1.0);
  }
}

void Pace::choose_accuracy() {
  if (accuracy_ == PassAccuracy::full) return;
  const double next_error = changes_[0] * std::pow(std::min(rate(), 1.0), 2);
  const bool is_coarse = accuracy_ == PassAccuracy::coarse;
  // A residual that is still falling takes the noise of refined steps down with it.
  const bool is_spent = is_coarse ? next_error < half_precision_noise
                                  : changes_[0] < 10 * half_precision_noise * residual_;
  // An ill-conditioned factor raises the noise; steps that are small and stop shrinking show it.
  const bool has_stalled =
      changes_[0] >= changes_[2] && changes_[0] < 0.02 * (is_coarse ? 1 : residual_);
  const bool is_stuck = !is_coarse && changes_[0] >= changes_[2] && steps_ > 12;
  if (is_spent || has_stalled || is_stuck) accuracy_ = above(accuracy_);
}

// Near its limit, alternation is a Gauss-Seidel iteration on two blocks. Young's theory of
// successive over-relaxation then gives the best factor from the rate seen with the present one.
void Pace::choose_relaxation() {
  constexpr double largest = 1.7;
  // Staying under the best factor lets one that is too large shrink again.
  constexpr double caution = 0.9;
  if (changes_[2] == 0) return;
  const double seen = changes_[0] / changes_[2];
  const bool is_steady = std::abs(seen - last_sweep_rate_) < 0.25 * std::min(seen, 2 * (1 - seen));
  last_sweep_rate_ = seen;
  if (!is_steady) return;
  const double lag = std::max(seen, relaxation_ - 1);
  const double coupling = std::pow((lag + relaxation_ - 1) / relaxation_, 2) / lag;
  const double best = 2 / (1 + std::sqrt(std::max(0.0, 1 - coupling)));
  relaxation_ = std::min(largest, 1 + caution * (best - 1));
}

void Pace::choose_iterations(const StepTotals& step) {
  if (step.leftover > 0.04 * step.gain) {
    iterations_ = std::min(most_iterations, iterations_ + 1);
  } else if (step.leftover > 0 && step.leftover < 0.004 * step.gain) {  // Whole lines tell nothing.
    iterations_ = std::max(1, iterations_ - 1);
  }
}

}  // namespace gapless

#include "complete/als_search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "complete/ridge_walk.hpp"
#include "core/arithmetic.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

// The first few parts of a flat spectrum explain too little to show, so ranks up to this one are
// tried whether they pay or not.
constexpr int patient_rank = 16;
// The solvers that take hundreds of steps, each with the square of the rank, search no further.
constexpr int dear_rank = 64;
// Beyond this many known cells a fit at a low rank is bound by memory, and no cheaper than one at
// a few times that rank.
constexpr double cells_for_leaps = 1 << 24;

/// The standard deviation of the values, once they are scaled to lie between 0 and 1.
double spread_in_range(const Moments& values) {
  const double deviation = std::sqrt(values.scatter() / static_cast<double>(values.count()));
  return deviation > 0 ? deviation / (values.max() - values.min()) : 1;
}

/// The standard deviation of the values, over their root mean square.
double varying_share(const Moments& values) {
  const double deviation = std::sqrt(values.scatter() / static_cast<double>(values.count()));
  return deviation > 0 ? deviation / std::hypot(deviation, values.mean()) : 1;
}

int most_sweeps(const FillOptions& options) {
  if (options.method == Method::lsh_sgd) return options.epochs.value_or(100);
  return options.epochs.value_or(options.tolerance < 1e-6 ? 1000 : 200);
}

}  // namespace

AlsStep step_of(const FillOptions& options) {
  if (options.method == Method::sgd) return AlsStep::stochastic;
  if (options.solver_step == SolverStep::exact) return AlsStep::exact;
  if (options.solver_step == SolverStep::iterative) return AlsStep::iterative;
  return AlsStep::automatic;
}

double two_digits(double ridge) {
  const double unit = std::pow(10.0, 1 - std::floor(std::log10(ridge)));
  return std::round(ridge * unit) / unit;
}

AlsSearch::AlsSearch(const AlsSetup& setup, const FillOptions& options)
    : context_(setup.job.context),
      options_(options),
      method_(setup.solver.method),
      step_(step_of(options)) {
  const auto known = static_cast<double>(setup.job.profile.all.count());
  const auto rows = static_cast<double>(setup.job.profile.used_rows);
  const double columns = std::max(1.0, static_cast<double>(setup.frame.columns.size()));
  const bool is_fast = options.effort == Effort::fast;
  full_rank_ = static_cast<int>(std::min(rows, columns));
  // With a ridge, somewhat more unknowns than known cells can still pay.
  highest_rank_ = static_cast<int>(
      std::clamp(2 * known / (rows + columns), 1.0, 1.0 * std::min(options.max_rank, full_rank_)));
  if (method_ == Method::nmf || method_ == Method::svt)
    highest_rank_ = std::min(highest_rank_, dear_rank);
  rank_growth_ = is_fast || known > cells_for_leaps ? 4 : 2;
  // The largest singular value of pure noise on these cells: a ridge that erases such noise.
  noise_ridge_ = std::sqrt(known / rows) + std::sqrt(known / columns);
  if (!options.offsets) varying_share_ = varying_share(setup.job.profile.all);
  if (method_ == Method::lsh_sgd) noise_ridge_ *= spread_in_range(setup.job.profile.all);
}

AlsSettings AlsSearch::settings_for(int rank, double ridge) const {
  return {.rank = rank,
          .ridge = ridge,
          .offsets = options_.offsets,
          .offset_ridge = std::min(ridge, 3.0),
          .tolerance = options_.tolerance,
          .max_sweeps = most_sweeps(options_),
          .step = step_};
}

AlsSettings AlsSearch::rough_settings(int rank, double ridge, double loss) const {
  const bool is_fast = options_.effort == Effort::fast;
  AlsSettings settings = settings_for(rank, options_.ridge ? ridge : two_digits(ridge));
  // The tolerance of hashed SGD is on a sum over the cells, and has no rough form.
  if (method_ != Method::lsh_sgd)
    settings.tolerance =
        std::max(options_.tolerance, std::min(loss, 0.2) * (is_fast ? 0.05 : 0.015));
  settings.max_sweeps = std::min(settings.max_sweeps, is_fast ? 10 : 30);
  return settings;
}

bool AlsSearch::is_exact(const AlsCandidate& candidate) const {
  return candidate.loss <= std::min(3 * options_.tolerance, 1e-3) * varying_share_;
}

AlsSettings AlsSearch::first_guess() const {
  return settings_for(std::min(options_.rank.value_or(1), full_rank_),
                      options_.ridge.value_or(two_digits(noise_ridge_ / 4)));
}

AlsCandidate AlsSearch::try_out(AlsTrials& trials, int rank, double ridge,
                                const AlsCandidate* start) const {
  report_progress(context_, "choosing the rank and ridge",
                  std::log1p(rank) / std::log1p(std::max(rank, highest_rank_) + 1));
  return trials.evaluate({rough_settings(rank, ridge, start != nullptr ? start->loss : unlimited)},
                         start);
}

AlsCandidate AlsSearch::tune_ridge(AlsTrials& trials, AlsCandidate best) const {
  if (options_.ridge) return best;
  const double stride = options_.effort == Effort::fast ? 3 : 2;
  // On exact data the ridge's bias is all the error, so a fine tolerance needs a smaller one.
  const double least_ridge = std::min(1e-7, 0.1 * options_.tolerance) * noise_ridge_;
  const auto step = [&](const AlsCandidate& from, double factor) -> std::optional<AlsCandidate> {
    const double ridge = two_digits(from.settings.ridge * factor);
    if (ridge < least_ridge || ridge > 2 * noise_ridge_) return std::nullopt;
    AlsCandidate next = try_out(trials, from.settings.rank, ridge, &from);
    if (!beats(next, from)) return std::nullopt;
    return next;
  };
  return walk_ridge(std::move(best), stride, step);
}

AlsCandidate AlsSearch::narrow_rank(AlsTrials& trials, int too_low, AlsCandidate best) const {
  while (best.settings.rank - too_low > 1) {
    const int rank = (too_low + best.settings.rank) / 2;
    AlsCandidate lower = try_out(trials, rank, best.settings.ridge, &best);
    if (beats(best, lower)) {
      too_low = rank;
    } else {
      best = std::move(lower);
    }
  }
  return tune_ridge(trials, std::move(best));
}

AlsCandidate AlsSearch::run(AlsTrials& trials, double rival_loss) const {
  const AlsSettings guess = first_guess();
  if (options_.rank) return tune_ridge(trials, try_out(trials, guess.rank, guess.ridge, nullptr));

  AlsCandidate latest = try_out(trials, options_.offsets ? 0 : 1, guess.ridge, nullptr);
  AlsCandidate best = latest;
  std::optional<int> rank_before_fall;
  const AlsSetup& setup = trials.setup();
  const auto highest = static_cast<int>(std::min<std::int64_t>(
      highest_rank_,
      ceil_div(std::max<std::int64_t>(1, setup.dealt_lines()), setup.solver.partition.parts)));
  while (latest.settings.rank < highest && !is_exact(best)) {
    const int rank = std::clamp(latest.settings.rank * rank_growth_, 1, highest);
    latest = tune_ridge(trials, try_out(trials, rank, latest.settings.ridge, &latest));
    const bool pays = beats(latest, best);
    // Not even five more strides that each gain as much as this one would catch up.
    const bool is_hopeless = latest.loss * std::pow(latest.loss / best.loss, 5) > rival_loss;
    if (pays) {
      if (!rank_before_fall && latest.loss < 0.6 * best.loss) rank_before_fall = best.settings.rank;
      best = latest;
    }
    if (rank >= patient_rank && (!pays || is_hopeless)) break;
  }
  // A steep fall means that the table has a true rank, which a stride may have overshot.
  return rank_before_fall ? narrow_rank(trials, *rank_before_fall, std::move(best)) : best;
}

AlsCandidate AlsSearch::descend_to(AlsTrials& trials, const AlsSettings& chosen) const {
  AlsCandidate latest;
  double ridge = noise_ridge_ / 4;
  const bool has_path = has_ridge(method_) && can_resume(method_) && !options_.epochs;
  while (has_path && ridge > std::max(2 * chosen.ridge, 1e-4 * noise_ridge_)) {
    latest = try_out(trials, chosen.rank, ridge, &latest);
    ridge /= 4;
  }
  for (int rank = 1; method_ == Method::lmafit && rank < chosen.rank; rank *= rank_growth_) {
    latest = try_out(trials, rank, 0, &latest);
  }
  return trials.evaluate({settings_for(chosen.rank, chosen.ridge)}, &latest);
}

}  // namespace gapless

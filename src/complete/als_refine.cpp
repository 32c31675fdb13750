#include "complete/als_refine.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "complete/als_robust.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

// With fewer fits left than this, they go to other scalings and not to the ridge of this one.
constexpr int ample_fits = 5;

int fits_for(const Profile& profile, Effort effort) {
  const auto known = static_cast<double>(profile.all.count());
  return static_cast<int>(effort == Effort::fast ? std::clamp(4e5 / known, 2.0, 10.0)
                                                 : std::clamp(8e6 / known, 4.0, 40.0));
}

std::size_t shortlist_size(const Frame& frame, Effort effort) {
  // Each candidate is held with its factors.
  constexpr std::int64_t many_lines = 250'000;
  if (frame.rows.size() + frame.columns.size() > many_lines) return 1;
  return effort == Effort::fast ? 4 : 10;
}

/// Whether the errors are far from normal ones, whose root mean square is 1.25 times their mean.
bool has_long_tail(const Trials& trials, const TrialEstimates& estimates) {
  Moments sizes;
  for (std::size_t number = 0; number < trials.size(); ++number) {
    for (std::size_t index = 0; index < estimates[number].size(); ++index) {
      sizes.add(std::abs(estimates[number][index] - trials[number].truths[index]));
    }
  }
  const double spread = std::sqrt(sizes.scatter() / static_cast<double>(sizes.count()));
  return std::hypot(sizes.mean(), spread) > 1.33 * sizes.mean();
}

AlsRecipe with_ridge_times(AlsRecipe recipe, double factor) {
  recipe.settings.ridge *= factor;
  return recipe;
}

}  // namespace

AlsRefinement::AlsRefinement(Frame& frame, AlsTrials& trials, const AlsSearch& search,
                             const FillOptions& options)
    : frame_(frame),
      trials_(trials),
      search_(search),
      options_(options),
      all_fits_(fits_for(trials.setup().job.profile, options.effort)),
      fits_left_(all_fits_) {}

AlsCandidate AlsRefinement::evaluate(AlsRecipe recipe, const AlsCandidate* start) {
  report_progress(trials_.setup().job.context, "refining the model",
                  1 - static_cast<double>(fits_left_--) / all_fits_);
  recipe.settings =
      search_.rough_settings(recipe.settings.rank, recipe.settings.ridge, plain_loss_);
  return trials_.evaluate(recipe, start, options_.effort == Effort::fast ? 4 : 8);
}

bool AlsRefinement::admit(Shortlist& list, AlsCandidate candidate) const {
  const bool is_best = search_.beats(candidate, list.front());
  list.insert(is_best ? list.begin() : list.end(), std::move(candidate));
  if (list.size() > shortlist_size(frame_, options_.effort)) {
    list.erase(std::ranges::max_element(list.begin() + 1, list.end(), {}, &AlsCandidate::loss));
  }
  return is_best;
}

template <class Change>
void AlsRefinement::walk(Shortlist& list, double factor, bool is_warm, const Change& change) {
  for (const double step : {factor, 1 / factor}) {
    bool has_moved = false;
    while (fits_left_ > 0) {
      const AlsCandidate& best = list.front();
      const std::optional<AlsRecipe> next = change(best, step);
      if (!next || !admit(list, evaluate(*next, is_warm ? &best : nullptr))) break;
      has_moved = true;
    }
    if (has_moved) return;
  }
}

void AlsRefinement::tune_ridge(Shortlist& list) {
  walk(list, 1 / 1.6, true, with_ridge_times);
}

void AlsRefinement::tune_clip(Shortlist& list) {
  walk(list, 0.5, true, [](const AlsRecipe& recipe, double factor) {
    return recipe.is_robust() ? std::optional(with_clip(recipe, recipe.clip * factor))
                              : std::nullopt;
  });
}

void AlsRefinement::tune_rank(Shortlist& list) {
  // From nothing, so that the fits differ and their average gains more.
  walk(list, 2, false, [&](const AlsRecipe& recipe, double factor) {
    AlsRecipe next = with_ridge_times(recipe, std::cbrt(factor));
    next.settings.rank =
        std::clamp(static_cast<int>(factor * recipe.settings.rank), 1, search_.highest_rank());
    return next.settings.rank != recipe.settings.rank ? std::optional(next) : std::nullopt;
  });
}

AlsRefinement::Shortlist AlsRefinement::robust_fits(const AlsRecipe& first) {
  Shortlist list;
  list.push_back(evaluate(first, nullptr));
  if (fits_left_ >= ample_fits) tune_ridge(list);
  return list;
}

void AlsRefinement::take_roots(Shortlist& list, const AlsRecipe& first) {
  const auto swap_scaling = [&](Scaling scaling) {
    trials_.rescale();
    return std::exchange(frame_.scaling, std::move(scaling));
  };
  while (fits_left_ > 0 && frame_.scaling.roots < Scaling::most_roots) {
    Scaling before = swap_scaling(scaling_of(trials_.setup().job, options_.offsets,
                                             frame_.scaling.roots + 1, frame_.scaling.rows));
    Shortlist rooted = robust_fits(before.roots > 0 ? list.front() : first);
    if (!search_.beats(rooted.front(), list.front())) {
      swap_scaling(std::move(before));
      return;
    }
    list = std::move(rooted);
  }
}

std::vector<AlsCandidate> AlsRefinement::run(AlsCandidate plain) {
  plain_loss_ = plain.loss;
  // The best clip is seldom far from the usual error. A power of two does not move with rounding.
  AlsRecipe first = with_clip(plain, std::exp2(std::floor(std::log2(plain.loss))));
  // Under a squared loss, a long tail hides weak factors.
  first.settings.rank = std::min(std::max(first.settings.rank, 4), search_.highest_rank());
  const bool is_heavy = has_long_tail(trials_.all(), plain.estimates);

  Shortlist list;
  list.push_back(std::move(plain));
  // Little is left to gain then, and the fits of a large table are dear.
  constexpr double near_fit = 0.02;
  if ((!is_heavy || plain_loss_ < near_fit) && all_fits_ < 2 * ample_fits) return list;
  if (is_heavy) {
    for (AlsCandidate& robust : robust_fits(first)) admit(list, std::move(robust));
    take_roots(list, first);
  }
  tune_clip(list);
  tune_rank(list);
  tune_ridge(list);
  return list;
}

}  // namespace gapless

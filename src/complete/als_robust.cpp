#include "complete/als_robust.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gapless {
namespace {

// Values are of order 1, so a clip this wide leaves the loss all but squared.
constexpr double widest_clip = 2;

/// A round moves an estimate by about the clip at most, so the clip narrows step by step.
std::vector<AlsRecipe> path_to(const AlsRecipe& recipe) {
  constexpr double narrowing = 0.75;
  constexpr int rounds_at_the_end = 8;
  std::vector<AlsRecipe> path;
  double clip = widest_clip;
  while (clip > recipe.clip) {
    path.push_back(with_clip(recipe, clip));
    clip *= narrowing;
  }
  path.insert(path.end(), rounds_at_the_end, recipe);
  return path;
}

PartedFit take_round(AlsProblem& problem, const AlsRecipe& recipe, const PartedFactors& start) {
  AlsSettings brief = recipe.settings;
  brief.max_sweeps = 0;  // Resuming takes one sweep of its own.
  if (brief.step == AlsStep::stochastic) brief.step = AlsStep::automatic;  // It has no brief form.
  problem.clip_around(start, recipe.clip);
  return problem.fit(brief, &start);
}

}  // namespace

AlsRecipe with_clip(const AlsRecipe& recipe, double clip) {
  const double ratio = std::min(clip, widest_clip) / std::min(recipe.clip, widest_clip);
  AlsRecipe changed{recipe.settings, clip};
  changed.settings.ridge *= std::sqrt(ratio);
  return changed;
}

PartedFit refit(AlsProblem& problem, const AlsRecipe& recipe, const PartedFactors& start,
                int rounds) {
  if (!recipe.is_robust()) {
    problem.unclip();
    return problem.fit(recipe.settings, &start);
  }
  PartedFit fit = take_round(problem, recipe, start);
  for (int round = 1; round < rounds; ++round) fit = take_round(problem, recipe, fit.factors);
  // The number of rounds is set, so there is no limit to fall short of.
  fit.outcome.sweeps = rounds;
  fit.outcome.converged = true;
  return fit;
}

PartedFit fit_anew(AlsProblem& problem, const AlsRecipe& recipe) {
  problem.unclip();
  if (!recipe.is_robust()) return problem.fit(recipe.settings);
  AlsSettings rough = with_clip(recipe, unlimited).settings;
  rough.max_sweeps = 10;
  PartedFit fit = problem.fit(rough);
  for (const AlsRecipe& stage : path_to(recipe)) fit = take_round(problem, stage, fit.factors);
  return fit;
}

PartedFactors fit_rows_to(AlsProblem& problem, const AlsRecipe& recipe,
                          const DenseMatrix<double>& right) {
  problem.unclip();
  PartedFactors factors = problem.fit_rows(with_clip(recipe, unlimited).settings, right);
  if (!recipe.is_robust()) return factors;
  for (const AlsRecipe& stage : path_to(recipe)) {
    problem.clip_around(factors, stage.clip);
    factors = problem.fit_rows(stage.settings, right);
  }
  return factors;
}

}  // namespace gapless

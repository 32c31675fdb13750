#include "complete/als_choices.hpp"

#include <algorithm>
#include <utility>

#include "core/progress.hpp"
#include "parts/quality.hpp"

namespace gapless {
namespace {

constexpr std::int64_t least_lines_per_part = 4;

/// Raises the smoothness from `lowest` on, until the error rises.
AlsCandidate climb(AlsTrials& trials, const AlsSearch& search, AlsCandidate best, double lowest) {
  constexpr double stride = 4;
  constexpr double highest = 300;
  SolverChoice chosen = trials.setup().solver;
  SolverChoice next = chosen;
  for (next.smoothness = lowest; next.smoothness < highest; next.smoothness *= stride) {
    if (next.smoothness == chosen.smoothness) continue;
    report_progress(trials.setup().job.context, "choosing the smoothness",
                    next.smoothness / highest);
    trials.use(next);
    AlsCandidate candidate = trials.evaluate(
        {search.rough_settings(best.settings.rank, best.settings.ridge, best.loss)}, &best);
    if (search.beats(candidate, best)) {
      best = std::move(candidate);
      chosen = next;
    } else if (next.smoothness > chosen.smoothness && search.beats(best, candidate)) {
      break;
    }
  }
  trials.use(chosen);
  return best;
}

/// Searches anew with `parted`, and goes back to the whole table unless that gets under `wanted`.
AlsCandidate search_in_parts(AlsTrials& trials, const AlsSearch& search, const SolverChoice& parted,
                             AlsCandidate whole, double wanted) {
  SolverChoice plain = trials.setup().solver;
  plain.partition.parts = 1;
  trials.use(parted);
  AlsCandidate candidate = search.run(trials, wanted);
  if (candidate.loss < wanted && search.beats(candidate, whole)) return candidate;
  trials.use(plain);
  return whole;
}

bool lies_in_clusters(const AlsSetup& setup, const PartitionSettings& clustering) {
  const Context quiet = without_progress(setup.job.context);
  const Matrix lines = lines_as_rows(AlsProblem(quiet, setup).scaled_values(), setup.dealt_side());
  const GroupQuality quality =
      group_quality(quiet, lines, partition_rows(quiet, setup.device, lines, clustering).parts);
  return quality.separation > quality.compactness;
}

}  // namespace

AlsCandidate try_least_squares(AlsTrials& trials, AlsSearch& search, AlsCandidate best) {
  // Descent is slow to find weak factors. If that shows, it misled the search as well.
  constexpr double large_gain = 0.9;
  search.use(AlsStep::automatic);
  AlsRecipe recipe{best.settings};
  recipe.settings.step = AlsStep::automatic;
  AlsCandidate solved = trials.evaluate(recipe, &best);
  if (!search.beats(solved, best) && !search.is_exact(solved)) {
    search.use(AlsStep::stochastic);
    return best;
  }
  if (!search.has_choice() || search.is_exact(solved) || solved.loss > large_gain * best.loss)
    return solved;
  AlsCandidate searched = search.run(trials, solved.loss);
  return search.beats(searched, solved) ? std::move(searched) : std::move(solved);
}

AlsCandidate choose_smoothness(AlsTrials& trials, const AlsSearch& search, AlsCandidate best) {
  if (search.is_exact(best)) return best;
  best = climb(trials, search, std::move(best), 1.0 / 16);
  const double smoothness = trials.setup().solver.smoothness;
  if (smoothness == 0 || !search.has_choice()) return best;
  // Smooth factors can afford a higher rank and a lower ridge.
  AlsCandidate again = search.run(trials, unlimited);
  if (!search.beats(again, best)) return best;
  return climb(trials, search, std::move(again), smoothness / 4);
}

AlsCandidate choose_part_count(AlsTrials& trials, const AlsSearch& search, AlsCandidate best) {
  const std::int64_t most =
      std::min<std::int64_t>(16, trials.setup().dealt_lines() / least_lines_per_part);
  if (most < 2 || search.is_exact(best)) return best;
  const AlsRecipe recipe{search.rough_settings(best.settings.rank, best.settings.ridge, best.loss)};
  SolverChoice next = trials.setup().solver;
  SolverChoice likeliest = next;
  double least_loss = unlimited;
  for (int& parts = next.partition.parts = 2; parts <= most; parts *= 2) {
    report_progress(trials.setup().job.context, "choosing the parts", parts / (most + 1.0));
    trials.use(next);
    const double loss = trials.evaluate(recipe).loss;
    if (loss < least_loss) likeliest = next;
    least_loss = std::min(least_loss, loss);
  }
  const double wanted = best.loss;
  return search_in_parts(trials, search, likeliest, std::move(best), wanted);
}

AlsCandidate try_clusters(AlsTrials& trials, const AlsSearch& search, AlsCandidate best) {
  constexpr int clusters = 8;
  constexpr double large_gain = 0.85;
  // Beyond this a second search takes too long to run unasked.
  constexpr std::int64_t most_known = 5'000'000;
  const AlsSetup& setup = trials.setup();
  // Clusters that differ take a factor or more each from a fit of the whole.
  if (best.settings.rank < clusters || search.is_exact(best) ||
      setup.dealt_lines() < 4 * clusters * least_lines_per_part ||
      setup.job.profile.all.count() > most_known) {
    return best;
  }
  SolverChoice parted = setup.solver;
  parted.partition.method = Partition::kmeans;
  parted.partition.parts = clusters;
  // Spare centres take the strays, and the merge then leaves no part of a few lines.
  parted.partition.table_size = clusters + clusters / 2;
  if (!lies_in_clusters(setup, parted.partition)) return best;
  const double wanted = large_gain * best.loss;
  return search_in_parts(trials, search, parted, std::move(best), wanted);
}

}  // namespace gapless

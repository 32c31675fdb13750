// The blend is right on average. Trees then learn when it is not: which candidate to trust in a
// long gap, that a series which jumps between levels is never halfway, and the like. A second
// forest learns the size of what error is left. Examples are dealt into folds by gap, and each
// fold is judged by trees grown on the others, so its errors are honest. New holes get the mean
// of all the folds' trees.
#include "temporal/combination.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/order_statistics.hpp"
#include "temporal/folds.hpp"

namespace gapless::temporal {
namespace {

constexpr std::uint64_t tree_stream = 0x7472656573;
constexpr int feature_count = Combination::feature_count;
constexpr std::int64_t least_for_blend = 30;
constexpr std::int64_t least_for_trees = 300;
constexpr std::int64_t plenty = 20'000;  // Half of which will do to grow trees on.
constexpr float least_share = 0.04F;

/// The blend, and the size that its errors are measured in.
Verdict first_verdict(const Blend& blend, const Evidence& evidence) {
  const float estimate = blend.of(evidence);
  return {estimate, evidence.habit->roughness * evidence.habit->size_near(estimate)};
}

std::array<float, feature_count> features_of(const Evidence& evidence, const Verdict& first) {
  const Habit& habit = *evidence.habit;
  const auto& candidates = evidence.candidates;
  std::array<float, feature_count> features{
      evidence.nearer,
      evidence.farther,
      evidence.phase,
      evidence.company,
      evidence.stir,
      habit.roughness,
      habit.weight * habit.mean_size,
      habit.zero_share,
      first.estimate / habit.mean_size,
      (candidates[local_highest] - candidates[local_lowest]) / first.spread};
  std::ranges::transform(candidates, features.end() - candidate_count, [&](float candidate) {
    return (candidate - first.estimate) / first.spread;
  });
  return features;
}

void bin_features(const std::vector<float>& edges, const Evidence& evidence, const Verdict& first,
                  std::int64_t index, Binned& binned) {
  const std::array features = features_of(evidence, first);
  for (int feature = 0; feature < feature_count; ++feature) {
    binned.bins[feature * binned.count + index] =
        bin_of(&edges[feature * (bin_count - 1)], features[feature]);
  }
}

Binned room_for(std::int64_t count) {
  return {count, feature_count, std::vector<std::uint8_t>(count * feature_count)};
}

/// A hole's spread is the blend's, times this.
float widening(float log_spread) {
  return std::exp(std::clamp(log_spread, -10.0F, 10.0F));
}

/// What the trees start from. Errors grow with the distance into a gap, ever more slowly. At the
/// newest step, which few hidden cells are like, one neighbour leaves twice the variance of two.
float guessed_log_spread(const Evidence& evidence) {
  const float open_end = evidence.farther == Evidence::never ? 0.5F * std::log(2.0F) : 0;
  return 0.25F * std::log(std::min(evidence.nearer, 100.0F)) + open_end;
}

Blend fixed_blend(Candidates used) {
  Blend blend;
  const int model = used[gaussian_half] ? gaussian_half
                    : used[tensor_half] ? tensor_half
                                        : seasonal_line;
  blend.shares[model] = used[line] ? 0.5 : 1;
  blend.shares[line] = used[line] ? 0.5 : 0;
  return blend;
}

/// Gives up the models that add next to nothing, and so spares their second fit.
Blend pruned_blend(int threads, std::span<const Example> examples, Candidates& used) {
  const Blend first = learn_blend(threads, examples, used);
  const Candidates before = used;
  const auto strongest =
      std::max_element(first.shares.begin(), first.shares.begin() + model_count) -
      first.shares.begin();
  for (int model = 0; model < model_count; ++model) {
    if (model != strongest && first.shares[model] < least_share) used.reset(model);
  }
  return used == before ? first : learn_blend(threads, examples, used);
}

std::vector<float> learn_edges(int threads, std::span<const Example> examples,
                               std::span<const Verdict> firsts) {
  constexpr std::size_t most_samples = 8000;
  std::vector<std::array<float, feature_count>> samples;
  for (std::size_t index = 0; index < examples.size();
       index += examples.size() / most_samples + 1) {
    samples.push_back(features_of(examples[index].evidence, firsts[index]));
  }
  std::vector<float> edges(feature_count * (bin_count - 1));
  parallel_for(threads, feature_count, [&](std::int64_t feature) {
    std::vector<float> values(samples.size());
    std::ranges::transform(samples, values.begin(),
                           [&](const auto& sample) { return sample[feature]; });
    std::ranges::copy(bin_edges(std::move(values)), edges.begin() + feature * (bin_count - 1));
  });
  return edges;
}

/// Errors count by their size in the table, but no few cells may have all the say.
std::vector<float> importances(std::span<const Example> examples, std::span<const Verdict> firsts) {
  std::vector<float> weights(examples.size());
  for (std::size_t index = 0; index < weights.size(); ++index) {
    weights[index] = std::pow(examples[index].evidence.habit->weight * firsts[index].spread, 0.7F);
  }
  if (weights.empty()) return weights;
  const float high = value_at_share(std::vector(weights), 0.99);
  for (float& weight : weights) weight = std::min(weight / high, 1.0F);
  return weights;
}

}  // namespace

Candidates candidates_for(const Settings& settings) {
  Candidates gaussians(1 << gaussian_half |
                       (settings.is_fast ? 0 : 1 << gaussian_one | 1 << gaussian_quarter));
  Candidates tensors(1 << tensor_half | (settings.is_fast ? 0 : 1 << tensor_one));
  switch (settings.family) {
    case Family::gaussian:
      return gaussians;
    case Family::tensor:
      return tensors;
    case Family::seasonal:
      return {1 << seasonal_line | 1 << seasonal_median};
    default:
      if (settings.period == 0) tensors.reset();
      return gaussians | tensors | Candidates().set() << model_count;
  }
}

Combination learn_combination(const Context& context, const Settings& settings,
                              std::span<const Example> given, std::vector<Verdict>& verdicts) {
  const int threads = thread_count(context);
  const auto count = std::ssize(given);
  Combination combination{candidates_for(settings)};
  combination.blend = count < least_for_blend ? fixed_blend(combination.used)
                                              : pruned_blend(threads, given, combination.used);

  // The trees must see a model that was given up as they will see it later.
  std::vector<Example> examples(given.begin(), given.end());
  verdicts.resize(count);
  for (std::int64_t index = 0; index < count; ++index) {
    auto& candidates = examples[index].evidence.candidates;
    for (int model = 0; model < model_count; ++model) {
      if (!combination.used[model]) candidates[model] = candidates[line];
    }
    verdicts[index] = first_verdict(combination.blend, examples[index].evidence);
  }
  std::vector<float> log_spreads(count);
  std::ranges::transform(examples, log_spreads.begin(), guessed_log_spread, &Example::evidence);

  if (count >= least_for_trees) {
    combination.edges = learn_edges(threads, examples, verdicts);
    Binned binned = room_for(count);
    parallel_ranges(threads, count, 1024, [&](auto begin, auto end) {
      for (auto index = begin; index < end; ++index) {
        bin_features(combination.edges, examples[index].evidence, verdicts[index], index, binned);
      }
    });
    std::vector<std::uint64_t> gaps(count);
    std::ranges::transform(examples, gaps.begin(), &Example::gap);
    const Folds folds(binned, gaps, count < plenty && !settings.is_fast ? 5 : 2);
    const Random random(context.seed, tree_stream);

    std::vector<float> misses(count);
    for (std::int64_t index = 0; index < count; ++index) {
      misses[index] = (examples[index].truth - verdicts[index].estimate) / verdicts[index].spread;
    }
    if (settings.family == Family::blend) {
      const Growth growth = settings.is_fast ? Growth{15, 0.3F} : Growth{64, 0.18F};
      std::vector<float> corrections;
      combination.corrections =
          folds.grow(context, misses, importances(examples, verdicts), growth, random, corrections);
      for (std::int64_t index = 0; index < count; ++index) {
        misses[index] -= corrections[index];
        verdicts[index].estimate += corrections[index] * verdicts[index].spread;
      }
    }
    // Errors far below the usual tell nothing of how wide an interval must be.
    constexpr float small_miss = 0.2F;
    for (std::int64_t index = 0; index < count; ++index) {
      misses[index] = std::log(std::abs(misses[index]) + small_miss) - log_spreads[index];
    }
    std::vector<float> learned;
    combination.log_spreads = folds.grow(context, misses, std::vector(count, 1.0F),
                                         {settings.is_fast ? 6 : 15, 0.3F}, random, learned);
    std::ranges::transform(log_spreads, learned, log_spreads.begin(), std::plus{});
  }
  for (std::int64_t index = 0; index < count; ++index)
    verdicts[index].spread *= widening(log_spreads[index]);
  return combination;
}

std::vector<Verdict> Combination::judge(std::span<const Evidence> holes, bool wants_spreads) const {
  const auto count = std::ssize(holes);
  std::vector<Verdict> verdicts(count);
  Binned binned = room_for(edges.empty() ? 0 : count);
  for (std::int64_t index = 0; index < count; ++index) {
    verdicts[index] = first_verdict(blend, holes[index]);
    if (!edges.empty()) bin_features(edges, holes[index], verdicts[index], index, binned);
  }
  std::vector<float> sums(count);
  corrections.add_to(sums, binned, 0, corrections.size());
  for (std::int64_t index = 0; index < count; ++index)
    verdicts[index].estimate += sums[index] * verdicts[index].spread;
  if (!wants_spreads) return verdicts;
  std::ranges::transform(holes, sums.begin(), guessed_log_spread);
  log_spreads.add_to(sums, binned, 0, log_spreads.size());
  for (std::int64_t index = 0; index < count; ++index)
    verdicts[index].spread *= widening(sums[index]);
  return verdicts;
}

}  // namespace gapless::temporal

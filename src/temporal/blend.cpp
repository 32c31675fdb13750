// Iteratively reweighted least squares on the simplex. As the shares sum to 1, the blend's error is
// the same blend of the candidates' errors, so each round needs only their Gram matrix.
#include "temporal/blend.hpp"

#include <algorithm>
#include <cmath>

namespace gapless::temporal {
namespace {

using Gram = std::array<std::array<double, candidate_count>, candidate_count>;

Gram weighted_errors(int threads, std::span<const Example> examples, const Blend& blend) {
  constexpr std::int64_t grain = 2048;
  std::vector<Gram> parts(ceil_div(std::ssize(examples), grain));
  parallel_ranges(threads, std::ssize(examples), grain, [&](auto begin, auto end) {
    Gram& part = parts[begin / grain];
    for (const Example& example : examples.subspan(begin, end - begin)) {
      const Habit& habit = *example.evidence.habit;
      const float estimate = blend.of(example.evidence);
      const double small_error = 0.1 * habit.roughness * habit.size_near(estimate);
      const double weight = habit.weight / (std::abs(estimate - example.truth) + small_error);
      std::array<double, candidate_count> errors{};
      for (int i = 0; i < candidate_count; ++i)
        errors[i] = example.evidence.candidates[i] - example.truth;
      for (int i = 0; i < candidate_count; ++i) {
        for (int j = 0; j < candidate_count; ++j) part[i][j] += weight * errors[i] * errors[j];
      }
    }
  });
  Gram gram{};
  for (const Gram& part : parts) {
    for (int i = 0; i < candidate_count; ++i)
      std::ranges::transform(gram[i], part[i], gram[i].begin(), std::plus{});
  }
  return gram;
}

/// Moves share between each pair of candidates in turn, as far as it pays.
void descend(const Gram& gram, Candidates allowed, Blend& blend) {
  constexpr int sweeps = 50;
  auto& shares = blend.shares;
  for (int pair = 0; pair < sweeps * candidate_count * candidate_count; ++pair) {
    const int to = pair % candidate_count;
    const int from = pair / candidate_count % candidate_count;
    const double curvature = gram[to][to] + gram[from][from] - 2 * gram[to][from];
    if (!allowed[to] || shares[from] == 0 || !(curvature > 0)) continue;
    double slope = 0;
    for (int other = 0; other < candidate_count; ++other)
      slope += (gram[from][other] - gram[to][other]) * shares[other];
    const auto moved = static_cast<float>(std::clamp<double>(slope / curvature, 0, shares[from]));
    shares[to] += moved;
    shares[from] -= moved;
  }
}

}  // namespace

Blend learn_blend(int threads, std::span<const Example> examples, Candidates allowed) {
  constexpr int rounds = 12;
  Blend blend;
  for (int candidate = 0; candidate < candidate_count; ++candidate) {
    blend.shares[candidate] = allowed[candidate] ? 1.0F / static_cast<float>(allowed.count()) : 0;
  }
  for (int round = 0; round < rounds; ++round)
    descend(weighted_errors(threads, examples, blend), allowed, blend);
  return blend;
}

}  // namespace gapless::temporal

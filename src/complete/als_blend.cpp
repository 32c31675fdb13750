#include "complete/als_blend.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/als_estimator.hpp"
#include "complete/symmetry.hpp"
#include "survey/structure.hpp"

namespace gapless {
namespace {

constexpr std::size_t most_members = 4;

/// Averaging and smoothing risk little, so they need less of a margin than another recipe does.
bool pays(double loss, double simpler_loss) {
  return loss < 0.998 * simpler_loss;
}

PartedFactors trial_average(const std::vector<AlsCandidate>& members, std::size_t number) {
  std::vector<PartedFactors> parts;
  parts.reserve(members.size());
  for (const AlsCandidate& member : members) parts.push_back(member.fits[number].factors);
  return average_of(std::move(parts));
}

/// Scaled estimates of the trials' cells, which can be mixed before they are scored.
class Mixture {
 public:
  Mixture(const AlsTrials& trials, const AlsCandidate& candidate) : trials_(&trials) {
    for (std::size_t number = 0; number < trials.all().size(); ++number) {
      scaled_.push_back(scaled_estimates(trials.setup().job, trials.setup().frame,
                                         candidate.fits[number].factors,
                                         trials.all()[number].cells));
    }
  }

  [[nodiscard]] const TrialEstimates& scaled() const { return scaled_; }

  [[nodiscard]] Mixture mixed(double own_weight, const TrialEstimates& other, double weight) const {
    Mixture sum = *this;
    for (std::size_t number = 0; number < other.size(); ++number) {
      std::ranges::transform(
          scaled_[number], other[number], sum.scaled_[number].begin(),
          [&](double own, double added) { return own_weight * own + weight * added; });
    }
    return sum;
  }

  [[nodiscard]] TrialEstimates estimates() const {
    TrialEstimates found;
    for (std::size_t number = 0; number < scaled_.size(); ++number) {
      found.push_back(in_table_units(trials_->setup().job, trials_->setup().frame,
                                     trials_->all()[number].cells, scaled_[number]));
    }
    return found;
  }

  [[nodiscard]] double loss() const { return trials_->loss(estimates()); }

 private:
  const AlsTrials* trials_;
  TrialEstimates scaled_;
};

/// Takes the candidates in their order, so that near ties between them decide nothing.
Mixture choose_members(const AlsTrials& trials, std::vector<AlsCandidate> candidates,
                       std::vector<AlsCandidate>& members) {
  Mixture average(trials, candidates.front());
  members.push_back(std::move(candidates.front()));
  // The late ones are the best tuned.
  for (auto next = candidates.rbegin(); next + 1 != candidates.rend(); ++next) {
    if (members.size() == most_members) break;
    const double share = 1.0 / static_cast<double>(members.size() + 1);
    Mixture wider = average.mixed(1 - share, Mixture(trials, *next).scaled(), share);
    if (!pays(wider.loss(), average.loss())) continue;
    average = std::move(wider);
    members.push_back(std::move(*next));
  }
  return average;
}

Mixture choose_pull(const AlsTrials& trials, const Mixture& average, AlsBlend& blend) {
  const Job& job = trials.setup().job;
  const Frame& frame = trials.setup().frame;
  NeighbourPull pull{
      .strength = 1,
      .by_rows = NearestLines::suits(frame.rows.size(), job.profile.all.count()),
      .by_columns = NearestLines::suits(frame.columns.size(), job.profile.all.count())};
  // The factors of different parts say nothing of how near their lines are.
  const bool is_split = blend.members.front().fits.front().factors.split != nullptr;
  if (is_split || (!pull.by_rows && !pull.by_columns)) return average;
  std::vector<Neighbourhood> neighbourhoods;
  neighbourhoods.reserve(trials.all().size());
  for (std::size_t number = 0; number < trials.all().size(); ++number) {
    neighbourhoods.emplace_back(job.context, KnownCells(job.table, trials.all()[number].cells),
                                frame, trial_average(blend.members, number), pull);
  }

  std::vector<double> clips{unlimited};
  if (blend.members.front().is_robust())
    clips.insert(clips.begin(), 4 * blend.members.front().clip);
  Mixture best = average;
  for (const double clip : clips) {
    pull.clip = clip;
    TrialEstimates shifts;
    for (std::size_t number = 0; number < neighbourhoods.size(); ++number) {
      shifts.push_back(
          neighbourhoods[number].shifts(job.context, frame, pull, trials.all()[number].cells));
    }
    for (const double strength : {0.5, 1.0, 1.5}) {
      Mixture shifted = average.mixed(1, shifts, strength);
      if (!pays(shifted.loss(), best.loss())) continue;
      best = std::move(shifted);
      blend.pull = pull;
      blend.pull.strength = strength;
    }
  }
  return best;
}

}  // namespace

std::unique_ptr<Estimator> AlsBlend::estimator(const Job& job, const KnownCells& known, Frame frame,
                                               PartedFactors average) const {
  check_finite(average);
  std::optional<Neighbourhood> near;
  if (pull.strength > 0) near.emplace(job.context, known, frame, average, pull);
  return with_symmetry(std::make_unique<AlsEstimator>(job, std::move(frame), std::move(average),
                                                      std::move(near), pull),
                       job, known, symmetry);
}

std::unique_ptr<Estimator> AlsBlend::trial_estimator(const AlsTrials& trials,
                                                     std::size_t number) const {
  const Job& job = trials.setup().job;
  return estimator(job, KnownCells(job.table, trials.all()[number].cells), trials.setup().frame,
                   trial_average(members, number));
}

AlsBlend blend_of(const AlsTrials& trials, std::vector<AlsCandidate> candidates) {
  AlsBlend blend;
  const Mixture average = choose_members(trials, std::move(candidates), blend.members);
  blend.estimates = choose_pull(trials, average, blend).estimates();
  return blend;
}

void choose_symmetry(const AlsTrials& trials, AlsBlend& blend) {
  const Job& job = trials.setup().job;
  if (!may_be_mirrored(job.table)) return;
  std::vector<MirrorImages> images;
  for (std::size_t number = 0; number < trials.all().size(); ++number) {
    const std::vector<Cell>& cells = trials.all()[number].cells;
    images.emplace_back(KnownCells(job.table, cells), *blend.trial_estimator(trials, number),
                        cells);
  }
  const auto estimates_with = [&](const Symmetry& symmetry) {
    TrialEstimates estimates;
    for (const MirrorImages& trial : images) {
      estimates.push_back(trial.estimates(symmetry, job.limits.bounds));
    }
    return estimates;
  };
  const auto try_share = [&](double Symmetry::* share, double value) {
    Symmetry next = blend.symmetry;
    next.*share = value;
    if (pays(trials.loss(estimates_with(next)), trials.loss(estimates_with(blend.symmetry)))) {
      blend.symmetry = next;
    }
  };

  blend.symmetry.diagonal =
      trials.setup().frame.skips_diagonal ? constant_diagonal(job.table) : hole<>;
  if (is_symmetric(job.table)) {
    blend.symmetry.known_share = 1;
    blend.symmetry.estimate_share = 0.5;
  } else {
    for (const double share : {0.25, 0.5, 0.75, 1.0}) try_share(&Symmetry::known_share, share);
    try_share(&Symmetry::estimate_share, 0.5);
  }
  blend.estimates = estimates_with(blend.symmetry);
}

}  // namespace gapless

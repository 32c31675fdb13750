#include "complete/als_method.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "backends/open_device.hpp"
#include "complete/als_balance.hpp"
#include "complete/als_estimator.hpp"
#include "complete/als_refine.hpp"
#include "complete/als_robust.hpp"
#include "complete/als_sample.hpp"
#include "complete/symmetry.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

Precision precision_for(const FillOptions& options) {
  if (options.precision != Precision::automatic) return options.precision;
  return options.tolerance < 1e-6 ? Precision::float64 : Precision::float32;
}

bool may_blend(const Job& job, const FillOptions& options) {
  return options.method == Method::automatic && !job.table.time && !options.rank && !options.ridge;
}

double expected_operations(const Job& job, const FillOptions& options) {
  // A search is taken to end near this rank, and to cost this many full fits there.
  constexpr int usual_rank = 32;
  const double fits = options.rank && options.ridge ? 1.5 : 5;
  const Profile& profile = job.profile;
  return fits * fit_operations(profile.used_rows, profile.used_columns, profile.all.count(),
                               options.rank.value_or(usual_rank));
}

/// Under a long tail, a few cells of a small trial would decide every choice.
Trials with_more_draws(const Job& job, Trials trials) {
  constexpr std::int64_t enough_hidden = 8000;
  constexpr std::size_t most_trials = 8;
  for (std::size_t draw = 1; draw < most_trials; ++draw) {
    if (hidden_count(trials) >= enough_hidden || trials.size() >= most_trials) break;
    Job reseeded = job;
    reseeded.context.seed += draw;
    for (Trial& trial : draw_trials(reseeded, Purpose::choosing))
      trials.push_back(std::move(trial));
  }
  return trials;
}

std::string thin_warning(const Mentions& thin, std::string_view noun,
                         const std::vector<std::string>& labels, int rank) {
  return fmt::format("fewer known cells than the rank, {}, in {}; fills there are less sure", rank,
                     thin.text(noun, labels));
}

void warn_of_thin_columns(const Job& job, const Frame& frame, int rank, Warnings& warnings) {
  const Mentions thin(std::ssize(job.profile.columns), [&](std::int64_t column) {
    return frame.scaling.scales[column] > 0 && job.profile.columns[column].count() < rank;
  });
  if (thin.any()) warnings.push_back(thin_warning(thin, "column", job.table.column_labels, rank));
}

}  // namespace

void warn_of_thin_rows(const Job& job, int rank, Warnings& warnings) {
  const std::vector<std::int32_t>& counts = job.profile.row_counts;
  const Mentions thin(std::ssize(counts),
                      [&](std::int64_t row) { return counts[row] > 0 && counts[row] < rank; });
  if (thin.any()) warnings.push_back(thin_warning(thin, "row", job.table.row_labels, rank));
}

AlsMethod::AlsMethod(const Job& job, const FillOptions& options, const Trials& trials,
                     const TrialEstimates* rival)
    : job_(job),
      options_(options),
      trials_(trials),
      frame_(job, scaling_of(job, options.offsets)),
      device_(open_device(job.context, expected_operations(job, options))),
      setup_{job, frame_, *device_, precision_for(options)},
      search_(setup_, options),
      rival_loss_(rival != nullptr ? loss_of(trials, *rival, frame_.scaling.scales) : unlimited) {
  if (trials.empty()) {
    blend_.members.push_back({{search_.first_guess()}});
  } else {
    choose();
  }
}

bool AlsMethod::is_direct() const {
  // A large table has cells enough to guide a cold start, and no time for detours.
  constexpr std::int64_t large_table = 200'000;
  return !has_choice() && job_.profile.all.count() >= large_table;
}

AlsCandidate AlsMethod::best_plain_model(AlsTrials& held) const {
  if (is_direct()) return held.evaluate({search_.first_guess()});
  if (!has_choice()) return search_.descend_to(held, search_.first_guess());
  std::optional<AlsCandidate> sampled = search_on_sample(held, options_);
  return sampled ? std::move(*sampled) : search_.run(held, rival_loss_);
}

void AlsMethod::choose() {
  const bool is_open = may_blend(job_, options_);
  frame_.skips_diagonal = is_open && !std::isnan(constant_diagonal(job_.table));
  const bool is_thorough = is_open && options_.effort == Effort::normal;
  const Trials trials = is_thorough ? with_more_draws(job_, trials_) : trials_;
  AlsTrials held(is_direct() ? job_.context : without_progress(job_.context), setup_, trials);
  AlsCandidate plain = best_plain_model(held);
  if (!options_.ridge) plain = balance_noise(frame_, held, search_, std::move(plain));

  // Among fewer hidden cells, further choices would mostly follow luck.
  constexpr std::int64_t enough_to_refine = 200;
  const bool is_usable = plain.loss < unlimited;
  if (is_open && is_usable && hidden_count(trials_) >= enough_to_refine &&
      !search_.is_exact(plain)) {
    blend_ = blend_of(held, AlsRefinement(frame_, held, search_, options_).run(std::move(plain)));
  } else {
    blend_.estimates = plain.estimates;
    blend_.members.push_back(std::move(plain));
  }
  if (is_open && is_usable) choose_symmetry(held, blend_);
  blend_.estimates.resize(trials_.size());
}

bool AlsMethod::beats_rival() const {
  return is_clearly_lower(best().loss, rival_loss_, options_.tolerance);
}

TrialEstimates AlsMethod::estimates_on(const Trials& others) {
  AlsTrials held(without_progress(job_.context), setup_, others);
  AlsBlend again{.pull = blend_.pull, .symmetry = blend_.symmetry};
  for (const AlsCandidate& member : blend_.members) {
    again.members.push_back(member.is_robust() ? held.evaluate(member)
                                               : search_.descend_to(held, member.settings));
  }
  TrialEstimates estimates;
  for (std::size_t number = 0; number < others.size(); ++number) {
    estimates.push_back(again.trial_estimator(held, number)->estimate(others[number].cells));
  }
  return estimates;
}

LowRankFit AlsMethod::final_fit(AlsProblem& problem, AlsCandidate& member) {
  member.settings = search_.settings_for(member.settings.rank, member.settings.ridge);
  if (member.loss == unlimited) return fit_anew(problem, member);
  LowRankFit tried = std::move(member.fits.front());
  // So few cells would change nothing that a second fit of a huge table is worth.
  const bool hid_next_to_nothing = 400 * hidden_count(trials_) < job_.profile.all.count();
  if (!has_choice() && hid_next_to_nothing) return tried;
  return refit(problem, member, tried.factors, options_.effort == Effort::fast ? 4 : 10);
}

std::unique_ptr<Estimator> AlsMethod::finish(FillSummary& summary, Model::Parts& model) {
  AlsPart part{.precision = setup_.precision,
               .scaling = frame_.scaling,
               .pull = blend_.pull,
               .symmetry = blend_.symmetry};
  std::vector<Factors> fitted;
  AlsProblem problem(job_.context, setup_);
  for (AlsCandidate& member : blend_.members) {
    LowRankFit fit = final_fit(problem, member);
    if (fitted.empty()) describe(member.settings, fit.outcome, summary);
    part.members.push_back({member, fit.factors.right});
    fitted.push_back(std::move(fit.factors));
  }
  problem.release();
  if (!part.is_plain()) summary.method = Method::blend;
  model.als = std::move(part);
  return blend_.estimator(job_, KnownCells(job_.table), std::move(frame_),
                          average_of(std::move(fitted)));
}

void AlsMethod::describe(const AlsSettings& settings, const AlsOutcome& outcome,
                         FillSummary& summary) const {
  const bool is_exact = outcome.step == AlsStep::exact;
  summary.als = {.rank = settings.rank,
                 .ridge = settings.ridge,
                 .offsets = settings.offsets,
                 .precision = setup_.precision,
                 .solver_step = is_exact ? SolverStep::exact : SolverStep::iterative,
                 .sweeps = outcome.sweeps,
                 .converged = outcome.converged};

  Warnings& warnings = summary.warnings;
  if (options_.rank > settings.rank) {
    warnings.push_back(
        fmt::format("the rank was lowered to {}, the most that the known rows and columns can have",
                    settings.rank));
  }
  warn_of_unlinked_blocks(job_.table, job_.profile, warnings);
  warn_of_thin_rows(job_, settings.rank, warnings);
  warn_of_thin_columns(job_, frame_, settings.rank, warnings);
  if (!outcome.converged) {
    warnings.push_back(fmt::format(
        "the solver did not converge to --tolerance {:g} in {}; a larger --ridge or a smaller "
        "--rank settles sooner",
        settings.tolerance, counted(outcome.sweeps, "sweep")));
  }
}

}  // namespace gapless

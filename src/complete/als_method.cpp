#include "complete/als_method.hpp"

#include <cmath>
#include <utility>

#include "backends/open_device.hpp"
#include "complete/als_balance.hpp"
#include "complete/als_choices.hpp"
#include "complete/als_estimator.hpp"
#include "complete/als_new_rows.hpp"
#include "complete/als_refine.hpp"
#include "complete/als_robust.hpp"
#include "complete/als_sample.hpp"
#include "complete/als_summary.hpp"
#include "complete/check_options.hpp"
#include "complete/symmetry.hpp"
#include "hashed/lsh_sgd.hpp"
#include "lowrank/layout.hpp"

namespace gapless {
namespace {

FillOptions as_applied(FillOptions options) {
  options.offsets = options.offsets && has_offsets(options.method);
  if (!has_ridge(options.method)) options.ridge = 0;
  return options;
}

SolverChoice solver_for(const Job& job, const FillOptions& options) {
  const bool is_alternation = options.method == Method::automatic || options.method == Method::sgd;
  return {.method = is_alternation ? Method::als : options.method,
          .batch = options.batch.value_or(1),
          .starts_anew = options.epochs.has_value(),
          .partition = {.method = options.partition.value_or(Partition::hash),
                        .parts = options.parts.value_or(1),
                        .hashes = options.hashes.value_or(1),
                        .has_time = job.table.time.has_value()}};
}

bool leaves_all_open(const FillOptions& options) {
  return options.method == Method::automatic && !names_low_rank_setting(options);
}

/// On many sparse cells descent is much the faster, and where they are noisy the more accurate.
bool tries_descent_first(const AlsSetup& setup, const FillOptions& options) {
  constexpr std::int64_t many_cells = 250'000;
  const std::int64_t known = setup.job.profile.all.count();
  return options.method == Method::automatic && options.solver_step == SolverStep::automatic &&
         setup.precision == Precision::float32 && known >= many_cells &&
         !suits_dense_layout(setup.frame.rows.size(), setup.frame.columns.size(), known);
}

double expected_operations(const Job& job, const FillOptions& options) {
  // A search is taken to end near this rank, and to cost this many full fits there.
  constexpr int usual_rank = 32;
  const double fits = options.rank && options.ridge ? 1.5 : 5;
  const Profile& profile = job.profile;
  if (options.method == Method::lsh_sgd) {
    return fits *
           lsh_sgd_operations(profile.all.count(), {.rank = options.rank.value_or(usual_rank),
                                                    .batch = options.batch.value_or(1)});
  }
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

}  // namespace

Precision precision_for(const FillOptions& options) {
  if (options.precision != Precision::automatic) return options.precision;
  return options.tolerance < 1e-6 && options.method != Method::lsh_sgd ? Precision::float64
                                                                       : Precision::float32;
}

AlsMethod::AlsMethod(const Job& job, const FillOptions& options, const Trials& trials,
                     const TrialEstimates* rival)
    : job_(job),
      options_(as_applied(options)),
      trials_(trials),
      frame_(job, scaling_of(job, options_.offsets)),
      device_(open_device(job.context, expected_operations(job, options_))),
      setup_{job, frame_, *device_, precision_for(options), solver_for(job, options)},
      search_(setup_, options_),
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
  std::optional<AlsCandidate> sampled = search_on_sample(held, search_, options_);
  return sampled ? std::move(*sampled) : search_.run(held, rival_loss_);
}

AlsCandidate AlsMethod::best_solver(AlsTrials& held, AlsCandidate best) const {
  if (best.loss == unlimited) return best;
  if (options_.method == Method::srmf) best = choose_smoothness(held, search_, std::move(best));
  if (leaves_part_count_open(options_)) {
    best = choose_part_count(held, search_, std::move(best));
  } else if (leaves_all_open(options_) && !options_.parts && options_.effort == Effort::normal) {
    best = try_clusters(held, search_, std::move(best));
  }
  // A few epochs are enough to choose by, but are far from what all of them reach.
  const bool is_cut_short = (options_.method == Method::lsh_sgd || options_.epochs) &&
                            best.settings.max_sweeps < search_.first_guess().max_sweeps;
  return is_cut_short ? search_.descend_to(held, best.settings) : best;
}

void AlsMethod::choose() {
  const bool is_open = leaves_all_open(options_) && !job_.table.time;
  frame_.skips_diagonal = is_open && !std::isnan(constant_diagonal(job_.table));
  const bool is_thorough = is_open && options_.effort == Effort::normal;
  const Trials trials = is_thorough ? with_more_draws(job_, trials_) : trials_;
  AlsTrials held(is_direct() ? job_.context : without_progress(job_.context), setup_, trials);
  const bool descends_first = tries_descent_first(setup_, options_);
  if (descends_first) search_.use(AlsStep::stochastic);
  AlsCandidate plain = best_plain_model(held);
  if (descends_first) plain = try_least_squares(held, search_, std::move(plain));
  if (!options_.ridge) plain = balance_noise(frame_, held, search_, std::move(plain));
  plain = best_solver(held, std::move(plain));
  setup_.solver = held.setup().solver;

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

PartedFit AlsMethod::final_fit(AlsProblem& problem, AlsCandidate& member) {
  member.settings = search_.settings_for(member.settings.rank, member.settings.ridge);
  if (member.loss == unlimited) return fit_anew(problem, member);
  PartedFit tried = std::move(member.fits.front());
  // So few cells would change nothing that a second fit of a huge table is worth.
  const bool hid_next_to_nothing = 400 * hidden_count(trials_) < job_.profile.all.count();
  if (!has_choice() && hid_next_to_nothing) return tried;
  return refit(problem, member, tried.factors, options_.effort == Effort::fast ? 4 : 10);
}

std::unique_ptr<Estimator> AlsMethod::finish(FillSummary& summary, Model::Parts& model) {
  AlsPart part{.method = setup_.solver.method,
               .smoothness = setup_.solver.smoothness,
               .precision = setup_.precision,
               .scaling = frame_.scaling,
               .pull = blend_.pull,
               .symmetry = blend_.symmetry};
  std::vector<PartedFactors> fitted;
  ColumnLinks links(job_.profile);
  links.add(job_.table);
  AlsProblem problem(job_.context, setup_);
  for (AlsCandidate& member : blend_.members) {
    PartedFit fit = final_fit(problem, member);
    if (fitted.empty()) describe_fit(setup_, options_, member.settings, fit, links, summary);
    add_member(member, member.loss, fit.factors, part);
    fitted.push_back(std::move(fit.factors));
  }
  problem.release();
  if (!part.is_plain()) summary.method = Method::blend;
  model.als = std::move(part);
  return blend_.estimator(job_, KnownCells(job_.table), std::move(frame_),
                          average_of(std::move(fitted)));
}

}  // namespace gapless

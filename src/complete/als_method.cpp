#include "complete/als_method.hpp"

#include <fmt/core.h>

#include <utility>

#include "backends/open_device.hpp"
#include "complete/als_estimator.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

Precision precision_for(const FillOptions& options) {
  if (options.precision != Precision::automatic) return options.precision;
  return options.tolerance < 1e-6 ? Precision::float64 : Precision::float32;
}

double expected_operations(const Job& job, const FillOptions& options) {
  // A search is taken to end near this rank, and to cost this many full fits there.
  constexpr int usual_rank = 32;
  const double fits = options.rank && options.ridge ? 1.5 : 5;
  const Profile& profile = job.profile;
  return fits * fit_operations(profile.used_rows, profile.used_columns, profile.all.count(),
                               options.rank.value_or(usual_rank));
}

/// A search reports its own progress, and not that of each fit.
Context without_progress(Context context) {
  context.progress = nullptr;
  return context;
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
      frame_(job, scaling_of(job.profile, options.offsets)),
      device_(open_device(job.context, expected_operations(job, options))),
      setup_{job, frame_, *device_, precision_for(options)},
      search_(setup_, options),
      chosen_{search_.first_guess()},
      rival_loss_(rival != nullptr ? loss_of(trials, *rival, frame_.scaling.scales) : unlimited) {
  if (trials.empty()) return;
  // A large table has cells enough to guide a cold start, and no time for detours.
  constexpr std::int64_t large_table = 200'000;
  if (!has_choice() && job.profile.all.count() >= large_table) {
    chosen_ = AlsTrials(job.context, setup_, trials).evaluate(chosen_.settings);
    return;
  }
  AlsTrials held(without_progress(job.context), setup_, trials);
  chosen_ =
      has_choice() ? search_.run(held, rival_loss_) : search_.descend_to(held, chosen_.settings);
}

bool AlsMethod::beats_rival() const {
  return is_clearly_lower(chosen_.loss, rival_loss_, options_.tolerance);
}

TrialEstimates AlsMethod::estimates_on(const Trials& others) {
  AlsTrials held(without_progress(job_.context), setup_, others);
  return search_.descend_to(held, chosen_.settings).estimates;
}

LowRankFit AlsMethod::final_fit(const AlsSettings& settings) {
  const bool is_usable = chosen_.loss < unlimited;
  // So few cells would change nothing that a second fit of a huge table is worth.
  const bool hid_next_to_nothing = 400 * hidden_count(trials_) < job_.profile.all.count();
  if (is_usable && !has_choice() && hid_next_to_nothing) return std::move(chosen_.fits.front());
  return AlsProblem(job_.context, setup_)
      .fit(settings, is_usable ? &chosen_.fits.front().factors : nullptr);
}

std::unique_ptr<Estimator> AlsMethod::finish(FillSummary& summary, Model::Parts& model) {
  const AlsSettings settings = search_.settings_for(chosen_.settings.rank, chosen_.settings.ridge);
  LowRankFit fit = final_fit(settings);
  const bool is_exact = fit.outcome.step == AlsStep::exact;
  summary.als = {.rank = settings.rank,
                 .ridge = settings.ridge,
                 .offsets = settings.offsets,
                 .precision = setup_.precision,
                 .solver_step = is_exact ? SolverStep::exact : SolverStep::iterative,
                 .sweeps = fit.outcome.sweeps,
                 .converged = fit.outcome.converged};
  model.als = {.rank = settings.rank,
               .ridge = settings.ridge,
               .offsets = settings.offsets,
               .offset_ridge = settings.offset_ridge,
               .precision = setup_.precision,
               .scaling = frame_.scaling,
               .right = fit.factors.right};

  Warnings& warnings = summary.warnings;
  if (options_.rank > settings.rank) {
    warnings.push_back(
        fmt::format("the rank was lowered to {}, the most that the known rows and columns can have",
                    settings.rank));
  }
  warn_of_unlinked_blocks(job_.table, job_.profile, warnings);
  warn_of_thin_rows(job_, settings.rank, warnings);
  warn_of_thin_columns(job_, frame_, settings.rank, warnings);
  if (!fit.outcome.converged) {
    warnings.push_back(fmt::format(
        "the solver did not converge to --tolerance {:g} in {}; a larger --ridge or a smaller "
        "--rank settles sooner",
        settings.tolerance, counted(fit.outcome.sweeps, "sweep")));
  }
  return std::make_unique<AlsEstimator>(job_, std::move(frame_), std::move(fit.factors));
}

}  // namespace gapless

#include "complete/choice.hpp"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "complete/als_method.hpp"
#include "complete/check_options.hpp"
#include "complete/clear_win.hpp"
#include "complete/cpu_only.hpp"
#include "complete/interpolation.hpp"
#include "complete/low_rank_probe.hpp"
#include "complete/temporal_method.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

// Among fewer hidden cells than this the winner owes a part of its score to luck, so its error is
// measured again on others.
constexpr std::int64_t luck_free_count = 10'000;
// The blend holds up better than `als` on holes unlike the hidden ones.
constexpr double als_margin = 0.95;

Method method_asked(const FillOptions& options, const Table& table) {
  const bool only_als_fits = names_low_rank_setting(options) || !table.time;
  return options.method == Method::automatic && only_als_fits ? Method::als : options.method;
}

/// Nothing if no method for time series is to be tried.
std::optional<TemporalPlan> plan_for(const Job& job, const FillOptions& options, Method asked) {
  if (!job.table.time || (asked != Method::automatic && !is_temporal(asked))) return std::nullopt;
  TemporalPlan plan = plan_of(job, options, *job.table.time);
  const std::optional<std::string> obstacle = obstacle_to(asked, job, plan);
  if (!obstacle) return plan;
  if (asked == Method::automatic) return std::nullopt;
  throw Error(ErrorKind::bad_option, "this --method " + *obstacle);
}

/// The methods that are still in the running. Interpolation is left when both others are gone.
class Contest {
 public:
  Contest(const Job& job, const FillOptions& options, Fitted& fitted, Model::Parts& model)
      : job_(job), options_(options), fitted_(fitted), model_(model) {
    const Method asked = method_asked(options, job.table);
    const std::optional<TemporalPlan> plan = plan_for(job, options, asked);
    trials_ = draw_trials(job, Purpose::choosing, plan ? temporal_trial_size : TrialSize{},
                          &fitted.summary.warnings);
    baseline_ = baseline_estimates(job, trials_);
    if (plan) {
      temporal_ = std::make_unique<TemporalMethod>(job, asked, options.effort, *plan, trials_);
      fitted.summary.device = temporal_->device_name();
    }
    if (asked == Method::automatic) {
      run_off();
    } else if (is_low_rank(asked)) {
      try_als(nullptr);
    } else if (asked == Method::interpolate) {
      note_cpu_only(job.context, fitted.summary);
    }
  }

  void finish() {
    if (temporal_) {
      fitted_.summary.method = is_temporal(options_.method) ? options_.method : Method::blend;
      report(temporal_->checked(), temporal_->on_checked(baseline_));
      temporal_->finish(fitted_, model_);
      return;
    }
    check_simple_method();
    if (!als_) fitted_.summary.method = Method::interpolate;
    fitted_.estimator =
        als_ ? als_->finish(fitted_.summary, model_)
             : std::make_unique<Interpolation>(TimeSeries(job_.context, KnownCells(job_.table)),
                                               job_.limits.bounds);
    if (job_.level && model_.spreads) fitted_.spreads = modelled_spreads(job_, *model_.spreads);
  }

 private:
  void try_als(const TrialEstimates* rival) {
    als_ = std::make_unique<AlsMethod>(job_, options_, trials_, rival);
    has_searched_ = als_->has_choice();
    if (rival != nullptr && !als_->beats_rival()) als_.reset();
    if (als_ && temporal_ && !beats_blend(als_->estimates())) als_.reset();
    if (als_) temporal_.reset();
    fitted_.summary.device = als_ ? als_->device_name() : fitted_.summary.device;
  }

  void run_off() {
    if (!temporal_) fitted_.summary.device = "cpu";
    const bool is_worth_als = !temporal_ || may_be_low_rank(job_, options_, temporal_->checked());
    if (temporal_ && loses_to_interpolation()) temporal_.reset();
    if (is_worth_als) try_als(&baseline_);
  }

  [[nodiscard]] bool beats_blend(const TrialEstimates& estimates) const {
    const CheckedCells& checked = temporal_->checked();
    const std::vector<double> scales = column_deviations(job_.profile);
    return loss_of(checked.trials, temporal_->on_checked(estimates), scales) <=
           als_margin * loss_of(checked.trials, checked.estimates, scales);
  }

  [[nodiscard]] bool loses_to_interpolation() const {
    const CheckedCells& checked = temporal_->checked();
    const TrialEstimates baseline = temporal_->on_checked(baseline_);
    if (!wins_clearly(job_, trials_, checked, baseline)) return true;
    if (options_.effort != Effort::fast) return false;
    // A fast blend has less in hand, so it must not even lose narrowly on the reported error.
    const std::optional<Holdout> errors =
        holdout_of(job_, checked.trials, checked.estimates, baseline);
    return !errors || errors->accuracy.nmae > errors->baseline_accuracy.nmae;
  }

  /// Interpolation and `als` know nothing of their own errors, so a model of them is fitted.
  void check_simple_method() {
    CheckedCells checked;
    TrialEstimates baseline = baseline_;
    if (has_searched_ && hidden_count(trials_) < luck_free_count) {
      checked.trials = draw_trials(job_, Purpose::reporting);
      baseline = baseline_estimates(job_, checked.trials);
      checked.estimates = als_ ? als_->estimates_on(checked.trials) : baseline;
    } else {
      checked.trials = trials_;
      checked.estimates = als_ ? als_->estimates() : baseline;
    }
    if (!checked.trials.empty()) model_.spreads = fit_spread_model(job_, checked);
    report(checked, baseline);
  }

  void report(const CheckedCells& checked, const TrialEstimates& baseline) {
    model_.calibration = calibrate(checked);
    std::optional<Holdout>& holdout = fitted_.summary.holdout;
    holdout = holdout_of(job_, checked.trials, checked.estimates, baseline);
    if (holdout) holdout->coverage = coverage_of(checked, std::ssize(job_.profile.row_counts));
    warn_of_a_poor_fit(fitted_.summary);
  }

  const Job& job_;
  const FillOptions& options_;
  Fitted& fitted_;
  Model::Parts& model_;
  Trials trials_;
  TrialEstimates baseline_;
  std::unique_ptr<TemporalMethod> temporal_;
  std::unique_ptr<AlsMethod> als_;
  bool has_searched_ = false;
};

}  // namespace

void choose_and_fit(const Job& job, const FillOptions& options, Fitted& fitted,
                    Model::Parts& model) {
  if (options.method == Method::nmf && job.profile.all.min() < 0) {
    throw Error(ErrorKind::bad_input,
                "--method nmf needs values that are not negative, and this table has some; use "
                "another --method, or name a code for holes with --missing");
  }
  Contest(job, options, fitted, model).finish();
}

}  // namespace gapless

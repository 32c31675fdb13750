#include "complete/results.hpp"

#include <algorithm>

#include "survey/wording.hpp"

namespace gapless {

void set_reach(const Job& job, const Calibration& calibration, Fitted& fitted) {
  if (!job.level) return;
  if (calibration.errors.empty()) {
    fitted.spreads.reset();
    warn_of_no_intervals(fitted.summary);
  } else {
    fitted.reach = calibration.reach(*job.level);
  }
}

FillSummary summary_of(const Job& job, const Fitted& fitted) {
  FillSummary summary = fitted.summary;
  summary.rows = std::ssize(job.profile.row_counts);
  summary.columns = std::ssize(job.profile.columns);
  summary.known = job.profile.all.count();
  return summary;
}

void warn_of_fallbacks(FillSummary& summary) {
  if (summary.fallback == 0) return;
  summary.warnings.push_back(
      counted(summary.fallback, "wanted cell") +
      " in a row or column with no known value got only an average, marked as a fallback");
}

void warn_of_no_intervals(FillSummary& summary) {
  summary.warnings.emplace_back(
      "there are no intervals, since none were calibrated: that takes a few known cells to hide");
}

void warn_of_a_poor_fit(FillSummary& summary) {
  const std::optional<Holdout>& holdout = summary.holdout;
  constexpr double much_worse = 2;
  if (holdout && holdout->accuracy.rmse > much_worse * holdout->baseline_accuracy.rmse &&
      holdout->accuracy.nmae > much_worse * holdout->baseline_accuracy.nmae) {
    summary.warnings.push_back(
        std::string("on hidden cells this fit errs more than twice as much as ") +
        (holdout->baseline == Baseline::column_mean ? "the columns' means" : "interpolation") +
        "; `gapless compare` shows which method suits the table");
  }
}

void warn_of_long_gaps(std::int64_t holes, FillSummary& summary) {
  if (holes == 0) return;
  summary.warnings.push_back(counted(holes, "hole") + " left empty, in gaps longer than --max-gap");
}

}  // namespace gapless

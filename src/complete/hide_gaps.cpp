// Real gaps are copied to random places, at a rate that gives the wanted number of cells. Outages,
// in which most series are absent together, are copied together: a method that leans on the other
// series must be tried without them.
#include <algorithm>
#include <cmath>

#include "complete/gap_copier.hpp"
#include "complete/trials.hpp"

namespace gapless {
namespace {

/// A row with fewer known cells than this has lost most of them, and more than chance explains.
double outage_threshold(const Profile& profile) {
  std::vector<std::int32_t> counts = profile.row_counts;
  std::erase(counts, 0);
  const auto middle = counts.begin() + std::ssize(counts) / 2;
  std::nth_element(counts.begin(), middle, counts.end());
  const double usual = *middle;
  const double deviation =
      std::sqrt(usual * (1 - usual / static_cast<double>(profile.used_columns)));
  return std::max(1.0, std::min(usual / 2, usual - 4 * deviation));
}

class GapHider {
 public:
  GapHider(const Job& job, const Random& random, double rate)
      : job_(job),
        known_(job.table),
        series_(job.context, known_),
        random_(random),
        rate_(rate),
        outage_rows_before_(known_.rows() + 1) {
    const double threshold = outage_threshold(job.profile);
    for (std::int64_t row = 0; row < known_.rows(); ++row) {
      outage_rows_before_[row + 1] =
          outage_rows_before_[row] + (job.profile.row_counts[row] < threshold ? 1 : 0);
    }
  }

  [[nodiscard]] std::vector<Cell> copy_outages() const {
    std::vector<Sample> usual_rows;
    for (std::int64_t row = 0; row < known_.rows(); ++row) {
      if (!is_mostly_outage({row, row + 1})) usual_rows.push_back({row, series_.times()[row], 0});
    }
    // A row that stands for an outage has holes of its own, where it hides nothing.
    const auto cells_in_usual_rows = std::ssize(usual_rows) * job_.profile.used_columns;
    const double density = std::min(1.0, static_cast<double>(job_.profile.all.count()) /
                                             static_cast<double>(cells_in_usual_rows));
    GapCopier copier(usual_rows, random_, rate_ / density);
    for_each_gap(usual_rows, known_.rows(), [&](const Gap& gap) {
      if (is_fillable(gap)) copier.add(gap.rows);
    });
    std::vector<Cell> cells;
    for (const GapCopier::HiddenRow& copy : copier.place()) {
      known_.for_row(copy.row, [&](std::int64_t column, double /*value*/) {
        if (std::isnan(value_at(job_.table.values, copy.original, column))) {
          cells.push_back({copy.row, column});
        }
      });
    }
    return cells;
  }

  [[nodiscard]] std::vector<std::vector<GapCopier::HiddenRow>> copy_other_gaps() const {
    std::vector<std::vector<GapCopier::HiddenRow>> columns(known_.columns());
    series_.for_each([&](std::int64_t column, Series series) {
      GapCopier copier(series, Random(random_.bits(column), 0), rate_);
      for_each_gap(series, known_.rows(), [&](const Gap& gap) {
        if (is_fillable(gap) && !is_mostly_outage(gap.rows)) copier.add(gap.rows);
      });
      columns[column] = copier.place();
    });
    return columns;
  }

 private:
  [[nodiscard]] bool is_mostly_outage(const RowRange& rows) const {
    return 2 * (outage_rows_before_[rows.end] - outage_rows_before_[rows.begin]) > rows.size();
  }
  [[nodiscard]] bool is_fillable(const Gap& gap) const {
    return !job_.limits.is_too_long(gap, series_.times());
  }

  const Job& job_;
  KnownCells known_;
  TimeSeries series_;
  Random random_;
  double rate_;
  std::vector<std::int64_t> outage_rows_before_;
};

}  // namespace

std::vector<Cell> hide_gaps(const Job& job, const Random& random, double target) {
  const std::int64_t rows = std::ssize(job.profile.row_counts);
  const auto known = static_cast<double>(job.profile.all.count());
  const auto all = static_cast<double>(rows * job.profile.used_columns);
  if (known == all) return {};
  const GapHider hider(job, random, target / (all - known));

  std::vector<Cell> cells = hider.copy_outages();
  std::vector<bool> is_taken(rows);
  for (const Cell& cell : cells) is_taken[cell.row] = true;
  const auto columns = hider.copy_other_gaps();
  for (std::int64_t column = 0; column < std::ssize(columns); ++column) {
    for (const GapCopier::HiddenRow& copy : columns[column]) {
      if (!is_taken[copy.row]) cells.push_back({copy.row, column});
    }
  }
  return cells;
}

}  // namespace gapless

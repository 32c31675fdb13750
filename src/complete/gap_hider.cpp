#include "complete/gap_hider.hpp"

#include <algorithm>
#include <cmath>

#include "complete/gap_copier.hpp"

namespace gapless {
namespace {

double rate_for(const Profile& profile, double target) {
  const auto holes = std::ssize(profile.row_counts) * profile.used_columns - profile.all.count();
  return holes > 0 ? target / static_cast<double>(holes) : 0;
}

}  // namespace

GapHider::GapHider(const Job& job, double target)
    : job_(job),
      known_(job.table),
      series_(job.context, known_),
      rate_(rate_for(job.profile, target)),
      outages_(job.profile),
      open_ends_(job, outages_, rate_) {}

std::vector<Cell> GapHider::draw(const Random& random) const {
  if (rate_ == 0) return {};
  std::vector<Cell> cells = copy_outages(random);
  std::vector<bool> is_taken(known_.rows());
  for (const Cell& cell : cells) is_taken[cell.row] = true;
  const auto columns = copy_other_gaps(random);
  for (std::int64_t column = 0; column < std::ssize(columns); ++column) {
    for (const std::int64_t row : columns[column]) {
      if (!is_taken[row]) cells.push_back({row, column});
    }
  }
  return cells;
}

std::vector<Cell> GapHider::copy_outages(const Random& random) const {
  std::vector<Sample> usual_rows;
  for (std::int64_t row = 0; row < known_.rows(); ++row) {
    if (!outages_.cover_most_of({row, row + 1}))
      usual_rows.push_back({row, series_.times()[row], 0});
  }
  // A row that stands for an outage has holes of its own, where it hides nothing.
  const auto cells_in_usual_rows = std::ssize(usual_rows) * job_.profile.used_columns;
  const double density = std::min(1.0, static_cast<double>(job_.profile.all.count()) /
                                           static_cast<double>(cells_in_usual_rows));
  GapCopier copier(usual_rows, random, rate_ / density);
  for_each_gap(usual_rows, known_.rows(), [&](const Gap& gap) {
    if (is_copied_inside(gap)) copier.add(gap.rows);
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

std::vector<std::vector<std::int64_t>> GapHider::copy_other_gaps(const Random& random) const {
  const std::vector<RowRange> kept = open_ends_.draw_kept_rows(random);
  std::vector<std::vector<std::int64_t>> columns(known_.columns());
  series_.for_each([&](std::int64_t column, Series series) {
    const Series inside(std::ranges::lower_bound(series, kept[column].begin, {}, &Sample::row),
                        std::ranges::lower_bound(series, kept[column].end, {}, &Sample::row));
    std::vector<std::int64_t>& hidden = columns[column];
    for (const Sample& at : series) {
      if (at.row < kept[column].begin || at.row >= kept[column].end) hidden.push_back(at.row);
    }
    if (inside.empty()) return;
    GapCopier copier(inside, Random(random.bits(column), 0), rate_);
    for_each_gap(series, known_.rows(), [&](const Gap& gap) {
      if (is_copied_inside(gap) && !outages_.cover_most_of(gap.rows)) copier.add(gap.rows);
    });
    for (const GapCopier::HiddenRow& copy : copier.place()) hidden.push_back(copy.row);
  });
  return columns;
}

bool GapHider::is_copied_inside(const Gap& gap) const {
  return !job_.limits.is_too_long(gap, series_.times()) && !open_ends_.includes(gap.rows);
}

}  // namespace gapless

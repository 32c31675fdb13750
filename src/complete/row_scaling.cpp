#include "complete/row_scaling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "survey/known_cells.hpp"

namespace gapless {
namespace {

/// The mean binary exponent of a line's values: a size that a few spikes do not move.
class Level {
 public:
  /// `crossing` is the level of the other line through the cell.
  void add(double value, double crossing) {
    const auto exponent = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52U & 0x7ffU);
    if (exponent == 0) return;
    sum_ += exponent - crossing;
    ++count_;
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return count_ > 0 ? sum_ / static_cast<double>(count_) : 0; }

 private:
  double sum_ = 0;
  std::int64_t count_ = 0;
};

std::vector<double> means_of(const std::vector<Level>& levels) {
  std::vector<double> means(levels.size());
  std::ranges::transform(levels, means.begin(), &Level::mean);
  return means;
}

std::vector<Level> row_levels(const Job& job, const std::vector<double>& column_levels) {
  const KnownCells known(job.table);
  std::vector<Level> rows(known.rows());
  const auto measure_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      Level level;
      known.for_row(row,
                    [&](auto column, double value) { level.add(value, column_levels[column]); });
      rows[row] = level;
    }
  };
  parallel_ranges(thread_count(job.context), known.rows(), known.rows_per_task(), measure_rows);
  return rows;
}

std::vector<Level> column_levels(const Job& job, const std::vector<double>& row_levels) {
  std::vector<Level> columns(job.profile.columns.size());
  for_each_known(job.table.values, [&](std::int64_t row, std::int64_t column, double value) {
    columns[column].add(value, row_levels[row]);
  });
  return columns;
}

/// In rising order. The size of a few values says little, so only the fuller lines are listed.
std::vector<double> sure_levels(const std::vector<Level>& lines) {
  const std::int64_t fullest = std::ranges::max(lines, {}, &Level::count).count();
  const std::int64_t enough = std::clamp<std::int64_t>(fullest / 2, 3, 8);
  std::vector<double> levels;
  for (const Level& line : lines) {
    if (line.count() >= enough) levels.push_back(line.mean());
  }
  std::ranges::sort(levels);
  return levels;
}

bool spans(const std::vector<double>& levels, double factor) {
  return !levels.empty() && levels.back() - levels.front() > std::log2(factor);
}

/// Sizes in one unit can spread widely, but seldom vastly, and seldom in separate groups.
bool differ_in_units(const std::vector<Level>& lines) {
  constexpr double vast_difference = 1000;
  constexpr double step_between_groups = 20;
  const std::vector<double> levels = sure_levels(lines);
  // The few lowest levels lie far apart by chance.
  for (std::size_t upper = levels.size() / 10 + 1; upper < levels.size(); ++upper) {
    if (levels[upper] - levels[upper - 1] > std::log2(step_between_groups)) return true;
  }
  return spans(levels, vast_difference);
}

}  // namespace

std::vector<double> row_sizes(const Job& job) {
  return means_of(row_levels(job, std::vector<double>(job.profile.columns.size())));
}

RowTreatment row_treatment_for(const Job& job, bool may_centre) {
  if (job.table.time) return RowTreatment::none;
  std::vector<Level> rows = row_levels(job, std::vector<double>(job.profile.columns.size()));
  std::vector<Level> columns;
  // A row also looks small if its holes lie in the large columns, so the two are told apart.
  constexpr int rounds = 6;
  for (int round = 0; round < rounds && differ_in_units(rows); ++round) {
    columns = column_levels(job, means_of(rows));
    rows = row_levels(job, means_of(columns));
  }
  if (!differ_in_units(rows)) return RowTreatment::none;

  // The mean of a short row gives its hidden cells away, and one of unlike columns swamps the
  // small.
  constexpr std::int64_t long_row = 20;
  constexpr double unlike = 30;
  const bool has_long_rows = job.profile.all.count() >= long_row * job.profile.used_rows;
  return may_centre && has_long_rows && !spans(sure_levels(columns), unlike)
             ? RowTreatment::centred_and_scaled
             : RowTreatment::scaled;
}

RowScaling row_scaling_of(const Job& job, RowTreatment treatment,
                          const std::vector<double>& column_scales) {
  RowScaling scaling{treatment};
  if (!scaling.is_used()) return scaling;
  const KnownCells known(job.table);
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    Moments values;
    known.for_row(row, [&](std::int64_t column, double value) {
      if (column_scales[column] > 0) values.add(value);
    });
    double centre = 0;
    double scale = 0;
    if (values.count() > 0) {
      if (treatment == RowTreatment::centred_and_scaled) centre = values.mean();
      const double spread = std::sqrt(values.scatter() / static_cast<double>(values.count()));
      scale = std::hypot(spread, values.mean() - centre);
    }
    scaling.centres.push_back(centre);
    scaling.scales.push_back(scale);
  }
  return scaling;
}

}  // namespace gapless

#include "complete/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/limits.hpp"
#include "core/cells.hpp"

namespace gapless {
namespace {

// Columns that differ in spread by more than this factor are taken to have different units.
constexpr double wide_difference = 10;
// Roots are taken of values with a long tail, whose spread in one column is mostly chance. They
// share a scale unless their sizes differ by this factor.
constexpr double wide_difference_of_roots = 100;

/// A few equal values among many holes may well be chance, as with ratings.
bool is_surely_constant(const Moments& column, std::int64_t rows) {
  return column.is_constant() && column.count() >= std::clamp<std::int64_t>(rows / 2, 2, 30);
}

double squares_of(const Moments& values, bool centred) {
  const double mean = centred ? 0 : values.mean();
  return values.scatter() + static_cast<double>(values.count()) * mean * mean;
}

double spread_of(const Moments& values, bool centred) {
  return std::sqrt(squares_of(values, centred) / static_cast<double>(values.count()));
}

/// `spread`, or a stand-in where it is 0 because the values are equal or their squares underflow.
double usable_scale(double spread, const Moments& values) {
  if (spread > 0) return spread;
  const double size = std::max(std::abs(values.min()), std::abs(values.max()));
  return std::isnormal(size) ? size : 1;
}

bool differ_widely(const std::vector<const Moments*>& columns, bool centred, double factor) {
  // The spread of a few values says little, so the fuller columns decide.
  std::int64_t fullest = 0;
  for (const Moments* column : columns) fullest = std::max(fullest, column->count());
  double least = unlimited;
  double most = 0;
  for (const Moments* column : columns) {
    const double spread = spread_of(*column, centred);
    if (spread == 0 || column->count() < std::min<std::int64_t>(8, fullest / 2)) continue;
    least = std::min(least, spread);
    most = std::max(most, spread);
  }
  return most > factor * least;
}

/// The scale that columns share, and the mean towards which their centres are drawn.
struct Pool {
  Moments values;
  double scale = 1;
  double prior_count = 0;  ///< How many of a column's own values that mean is worth.
};

Pool pool_of(const std::vector<const Moments*>& columns, bool centred) {
  Pool pool;
  double within = 0;
  for (const Moments* column : columns) {
    pool.values.merge(*column);
    within += squares_of(*column, centred);
  }
  const auto count = static_cast<double>(pool.values.count());
  const double freedom = count - (centred ? static_cast<double>(columns.size()) : 0);
  const double variance = freedom > 0 ? within / freedom : 0;
  pool.scale = usable_scale(std::sqrt(variance), pool.values);
  if (centred && variance > 0) {
    const double between = pool.values.scatter() / count - variance;
    pool.prior_count = variance / std::max(between, 0.01 * variance);
  }
  return pool;
}

std::vector<Moments> column_moments(const Job& job, int roots, const RowScaling& rows) {
  if (roots == 0 && !rows.is_used()) return job.profile.columns;
  std::vector<Moments> columns(job.profile.columns.size());
  for_each_known(job.table.values, [&](std::int64_t row, std::int64_t column, double value) {
    columns[column].add(signed_root(rows.scaled(row, value), roots));
  });
  return columns;
}

}  // namespace

Scaling scaling_of(const Job& job, bool centred, int roots, RowScaling rows) {
  const std::vector<Moments> columns = column_moments(job, roots, rows);
  return scaling_of(job.profile, columns, centred, roots, std::move(rows));
}

Scaling scaling_of(const Profile& profile, const std::vector<Moments>& columns, bool centred,
                   int roots, RowScaling rows) {
  const auto is_fitted = [&](std::size_t index) {
    const Moments& column = profile.columns[index];
    return column.count() > 0 && !(centred && is_surely_constant(column, profile.used_rows));
  };
  std::vector<const Moments*> fitted;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (is_fitted(index)) fitted.push_back(&columns[index]);
  }
  const bool is_per_column = roots == 0 ? differ_widely(fitted, centred, wide_difference)
                                        : differ_widely(fitted, false, wide_difference_of_roots);
  const Pool pool = pool_of(fitted, centred);

  Scaling scaling{.roots = roots, .rows = std::move(rows)};
  for (std::size_t index = 0; index < columns.size(); ++index) {
    double centre = profile.columns[index].mean();
    double scale = 0;
    if (is_fitted(index)) {
      const Moments& column = columns[index];
      centre = column.mean();
      scale = is_per_column ? usable_scale(spread_of(column, centred), column) : pool.scale;
      if (!centred) {
        centre = 0;
      } else if (!is_per_column) {
        const double evidence = pool.prior_count + static_cast<double>(column.count());
        centre += (pool.values.mean() - centre) * pool.prior_count / evidence;
      }
    }
    scaling.centres.push_back(centre);
    scaling.scales.push_back(scale);
  }
  return scaling;
}

Scaling scaling_of(const Job& job, bool centred) {
  Scaling of_columns = scaling_of(job, centred, 0, {});
  const RowTreatment treatment = row_treatment_for(job, centred);
  if (treatment == RowTreatment::none) return of_columns;
  return scaling_of(job, centred, 0, row_scaling_of(job, treatment, of_columns.scales));
}

}  // namespace gapless

// Small tables for the tests of filling.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>

#include "core/cells.hpp"
#include "core/random.hpp"
#include "gapless/error.hpp"
#include "gapless/fill.hpp"

namespace gapless::testing {

using Dense = DenseMatrix<double>;

inline Context on_cpu() {
  return {.device = DeviceKind::cpu};
}

template <class ValueAt>
Dense tabulate(std::int64_t rows, std::int64_t columns, const ValueAt& value_of) {
  Dense cells{rows, columns};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      cells.values.push_back(value_of(row, column));
    }
  }
  return cells;
}

inline Dense low_rank(std::int64_t rows, std::int64_t columns, int rank, std::uint64_t seed = 1) {
  const Random left(seed, 1);
  const Random right(seed, 2);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    double sum = 0;
    for (int part = 0; part < rank; ++part) {
      sum += left.normal(row * rank + part) * right.normal(column * rank + part);
    }
    return sum;
  });
}

/// Interpolation's error on these grows with the length of the gap.
inline Dense random_walks(std::int64_t rows, std::int64_t columns) {
  const Random random(5, 5);
  std::vector<double> levels(columns, 1000);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    return levels[column] += random.normal(row * columns + column);
  });
}

/// Positive series of several sizes that share a cycle with two peaks, under 5% of noise.
inline Dense cycles(std::int64_t rows, std::int64_t columns, double period) {
  const Random random(6, 6);
  return tabulate(rows, columns, [&](std::int64_t row, std::int64_t column) {
    const double angle = 2 * std::numbers::pi * row / period + 0.2 * column;
    const double noise = 0.05 * random.normal(row * columns + column);
    return (10.0 + column) * std::exp(0.6 * std::sin(angle) + 0.4 * std::cos(2 * angle) + noise);
  });
}

inline Dense rows_of(const Dense& cells, std::int64_t begin, std::int64_t end) {
  return tabulate(end - begin, cells.columns, [&](std::int64_t row, std::int64_t column) {
    return cells(begin + row, column);
  });
}

inline SparseMatrix as_sparse(const Dense& cells) {
  SparseMatrix sparse{cells.rows, cells.columns, {0}};
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    for_known_in_row(cells, row, [&](std::int64_t column, double value) {
      sparse.column_indices.push_back(static_cast<std::int32_t>(column));
      sparse.values.push_back(value);
    });
    sparse.row_starts.push_back(std::ssize(sparse.values));
  }
  return sparse;
}

/// Empties about `share` of each column, in aligned runs of `length` rows.
inline Dense with_holes(const Dense& truth, double share, std::int64_t length = 1) {
  const Random random(7, 3);
  return tabulate(truth.rows, truth.columns, [&](std::int64_t row, std::int64_t column) {
    const bool is_hole = random.uniform(row / length * truth.columns + column) < share;
    return is_hole ? hole<> : truth(row, column);
  });
}

inline Table in_time(Dense cells, double first_step = 0) {
  TimeAxis axis{std::vector<double>(cells.rows)};
  std::iota(axis.times.begin(), axis.times.end(), first_step);
  return {.values = std::move(cells), .time = std::move(axis)};
}

/// The NMAE over the holes of `given`, in the columns from `first_column` on.
inline double true_error(const Dense& truth, const Matrix& given, const Matrix& filled,
                         std::int64_t first_column = 0) {
  double errors = 0;
  double sizes = 0;
  for (std::int64_t row = 0; row < truth.rows; ++row) {
    for (std::int64_t column = first_column; column < truth.columns; ++column) {
      if (!std::isnan(value_at(given, row, column))) continue;
      errors += std::abs(value_at(filled, row, column) - truth(row, column));
      sizes += std::abs(truth(row, column));
    }
  }
  return errors / sizes;
}

inline bool warns(const FillSummary& summary, std::string_view words) {
  return std::any_of(summary.warnings.begin(), summary.warnings.end(),
                     [&](const auto& warning) { return warning.find(words) != std::string::npos; });
}

template <class Work>
std::optional<ErrorKind> failure_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

inline const FillOptions fast{.effort = Effort::fast};

}  // namespace gapless::testing

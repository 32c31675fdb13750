#include "gapless/separate_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <unordered_map>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "robust/checks.hpp"
#include "scale/budget.hpp"
#include "survey/check_table.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// For each row of the dictionary, that of the table with its label; empty if there is no such map.
std::vector<std::int64_t> rows_by_label(const Table& dictionary, const Table& table) {
  std::unordered_map<std::string_view, std::int64_t> unmatched;
  for (std::int64_t row = 0; row < std::ssize(table.row_labels); ++row) {
    unmatched.emplace(table.row_labels[row], row);
  }
  std::vector<std::int64_t> rows;
  for (const std::string& label : dictionary.row_labels) {
    const auto match = unmatched.extract(label);
    if (!match) return {};
    rows.push_back(match.mapped());
  }
  return rows;
}

/// Each row goes to its place in `rows`, if that is not empty.
template <class T>
DenseMatrix<T> dense_of(const Matrix& matrix, const std::vector<std::int64_t>& rows = {}) {
  DenseMatrix<T> dense = all_holes<T>(row_count(matrix), column_count(matrix));
  for_each_known(matrix, [&](std::int64_t row, std::int64_t column, double value) {
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<T>::max()) {
      throw Error(ErrorKind::bad_option, "a value is too large for float32; use float64");
    }
    dense(rows.empty() ? row : rows[row], column) = static_cast<T>(value);
  });
  return dense;
}

template <class T>
void split_columns(const Context& context, const SeparationOptions& options, const Table& table,
                   const Table& columns, SeparatedTable& result) {
  // The vectors and their two parts lie in host memory, whatever the device and its cap.
  const double cells = 1.0 * row_count(table.values) * column_count(table.values);
  require_memory("separating this table",
                 static_cast<std::int64_t>(std::min(3 * cells * sizeof(T), 9e18)), host_budget({}));
  const std::vector<std::int64_t> rows = rows_by_label(columns, table);
  if (rows.empty() && !table.row_labels.empty() && !columns.row_labels.empty() &&
      table.row_labels != columns.row_labels) {
    result.warnings.emplace_back(
        "the dictionary's rows have other labels than the table's, and are matched by position");
  }
  Dictionary<T> dictionary(context, dense_of<T>(columns.values, rows), column_count(table.values));
  const auto* vectors = std::get_if<DenseMatrix<T>>(&table.values);
  Separation<T> separation = vectors != nullptr
                                 ? dictionary.separate(options, *vectors)
                                 : dictionary.separate(options, dense_of<T>(table.values));
  result.clean = std::move(separation.clean);
  result.optimality = std::move(separation.optimality);
  result.rank = dictionary.rank();
  result.device = dictionary.device();
}

template <class T>
DenseMatrix<T> cells_of(const Context& context, const LowRankPart& part) {
  DenseMatrix<T> cells = all_holes<T>(part.left.rows, part.right.rows);
  parallel_ranges(thread_count(context), cells.rows, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      for (std::int64_t column = 0; column < cells.columns; ++column) {
        cells(row, column) = static_cast<T>(part(row, column));
      }
    }
  });
  return cells;
}

bool holds_floats(const Table& table) {
  return std::holds_alternative<DenseMatrix<float>>(table.values);
}

void warn_if_unconverged(SeparatedTable& result, std::optional<double> tolerance) {
  if (result.converged || tolerance == 0) return;
  result.warnings.push_back(
      fmt::format("the split was not yet within the tolerance at iteration {}; allow more "
                  "iterations, or a wider gap",
                  result.iterations));
}

void warn_of_empty_columns(SeparatedTable& result, const Matrix& values) {
  std::vector<bool> is_empty(column_count(values), true);
  for_each_known(values,
                 [&](auto /*row*/, auto column, auto /*value*/) { is_empty[column] = false; });
  if (const auto count = std::count(is_empty.begin(), is_empty.end(), true); count > 0) {
    result.warnings.push_back(
        fmt::format("columns without a known value get zeros: {} of {}", count, is_empty.size()));
  }
}

}  // namespace

SeparatedTable separate_table(const Context& context, const PursuitOptions& options,
                              const Table& table) {
  const LowRankPart part = pursue(context, options, table.values);
  SeparatedTable result{.clean = holds_floats(table) ? Matrix(cells_of<float>(context, part))
                                                     : Matrix(cells_of<double>(context, part)),
                        .known = known_count(table.values),
                        .rank = part.rank(),
                        .iterations = part.iterations,
                        .converged = part.converged,
                        .device = part.device};
  warn_if_unconverged(result, options.tolerance);
  if (std::min(part.left.rows, part.right.rows) == 1) {
    result.warnings.emplace_back("a single vector has nothing to explain it; give a dictionary");
  }
  return result;
}

SeparatedTable separate_table(const Context& context, const SeparationOptions& options,
                              const Table& table, const Table& dictionary,
                              std::optional<Precision> precision) {
  check_matrix(table.values);
  detail::check_dictionary(dictionary, table);
  SeparatedTable result{.known = known_count(table.values), .converged = true};
  const bool in_floats = precision ? precision == Precision::float32 : holds_floats(table);
  (in_floats ? split_columns<float> : split_columns<double>)(context, options, table, dictionary,
                                                             result);
  for (const Optimality& column : result.optimality) {
    result.iterations = std::max(result.iterations, column.iterations);
    result.converged = result.converged && column.converged;
  }
  warn_if_unconverged(result, options.tolerance);
  warn_of_empty_columns(result, table.values);
  return result;
}

void detail::check_dictionary(const Table& dictionary, const Table& table) {
  check_matrix(dictionary.values);
  const std::int64_t rows = row_count(dictionary.values);
  const std::int64_t columns = column_count(dictionary.values);
  if (rows != row_count(table.values)) {
    throw Error(ErrorKind::bad_input,
                fmt::format("the dictionary's columns are {} long, and the table's are {}; each "
                            "column is one vector, and all must be of one length",
                            rows, row_count(table.values)));
  }
  check_dictionary_width(columns);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      check_cell(value_at(dictionary.values, row, column), row, column, "the dictionary");
    }
  }
}

Matrix sparse_part(const Matrix& values, Matrix clean) {
  require_option(row_count(clean) == row_count(values) &&
                     column_count(clean) == column_count(values) &&
                     !std::holds_alternative<SparseMatrix>(clean),
                 "the clean part must be dense, and of the shape of the values");
  const auto subtract = [&]<class T>(DenseMatrix<T>* cells) {
    for (std::int64_t row = 0; cells != nullptr && row < cells->rows; ++row) {
      for (std::int64_t column = 0; column < cells->columns; ++column) {
        (*cells)(row, column) =
            static_cast<T>(value_at(values, row, column)) - (*cells)(row, column);
      }
    }
  };
  subtract(std::get_if<DenseMatrix<float>>(&clean));
  subtract(std::get_if<DenseMatrix<double>>(&clean));
  return clean;
}

}  // namespace gapless

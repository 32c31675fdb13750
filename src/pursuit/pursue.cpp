#include <algorithm>

#include "backends/open_device.hpp"
#include "core/arithmetic.hpp"
#include "core/cells.hpp"
#include "kernels/mirror.hpp"
#include "kernels/transfers.hpp"
#include "pursuit/solver.hpp"
#include "scale/budget.hpp"
#include "survey/check_table.hpp"

namespace gapless {
namespace {

constexpr std::string_view work = "robust PCA of this matrix";

/// The state and two strips. Arrays that grow with the rank are left out.
std::int64_t working_bytes(const Device& device, std::int64_t rows, std::int64_t columns) {
  const std::int64_t length = std::max(rows, columns);
  const std::int64_t width = round_up(std::max<std::int64_t>(std::min(rows, columns), 1), 16);
  return 4 * width * (length + 2 * pursuit::strip_rows(device, length, width));
}

template <class T>
LowRankPart pursue_cells(const Context& context, const PursuitOptions& options,
                         const DenseMatrix<T>& matrix) {
  constexpr double operations_per_cell = 2e4;
  const auto device =
      open_device(context, operations_per_cell * static_cast<double>(matrix.values.size()));
  const std::int64_t needed = working_bytes(*device, matrix.rows, matrix.columns);
  if (const Transfers* transfers = device->transfers()) {
    const auto free = static_cast<std::int64_t>(transfers->free_bytes());
    require_memory(work, needed + std::ssize(matrix.values) * sizeof(T),
                   context.memory > 0 ? std::min(context.memory, free) : free);
  } else {
    require_memory(work, needed, host_budget(context));
  }
  const Mirror<T> values(*device, matrix.values);
  StridedCells cells{.rows = matrix.rows, .columns = matrix.columns, .row_stride = matrix.columns};
  if constexpr (std::is_same_v<T, float>) {
    cells.floats = values.data();
  } else {
    cells.doubles = values.data();
  }
  return pursue_on(context, *device, options, cells);
}

LowRankPart pursue_cells(const Context& context, const PursuitOptions& options,
                         const SparseMatrix& matrix) {
  const double bytes =
      12.0 * static_cast<double>(matrix.rows) * static_cast<double>(matrix.columns);
  require_memory(work, static_cast<std::int64_t>(std::min(bytes, 9e18)), host_budget(context));
  DenseMatrix<double> dense{matrix.rows, matrix.columns,
                            std::vector(matrix.rows * matrix.columns, hole<>)};
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for_known_in_row(matrix, row, [&](auto column, double value) { dense(row, column) = value; });
  }
  return pursue_cells(context, options, dense);
}

}  // namespace

double LowRankPart::operator()(std::int64_t row, std::int64_t column) const {
  double sum = 0;
  for (std::int64_t place = 0; place < rank(); ++place) {
    sum += double{left(row, place)} * right(column, place);
  }
  return scale * sum;
}

LowRankPart pursue(const Context& context, const PursuitOptions& options, const Matrix& matrix) {
  check_matrix(matrix);
  return std::visit([&](const auto& cells) { return pursue_cells(context, options, cells); },
                    matrix);
}

}  // namespace gapless

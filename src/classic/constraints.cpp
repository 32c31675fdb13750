#include "classic/constraints.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/order_statistics.hpp"
#include "core/parallel.hpp"

namespace gapless::classic {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::int64_t most_neighbours = 4;
// Among more columns, only those that are this near in the order of one coordinate are measured.
constexpr std::int64_t most_candidates = 600;

Eigen::Map<const RowMajor> view(const DenseMatrix<double>& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.columns};
}

/// With the column itself, in rising order.
std::vector<std::int32_t> neighbours_of(const RowMajor& points,
                                        const std::vector<std::int32_t>& order,
                                        std::int64_t place) {
  const std::int64_t count = std::min(most_candidates, points.rows());
  const std::int64_t first = std::clamp<std::int64_t>(place - count / 2, 0, points.rows() - count);
  std::vector<std::pair<double, std::int32_t>> near;
  near.reserve(count);
  for (std::int64_t other = first; other < first + count; ++other) {
    const double distance = (points.row(order[other]) - points.row(order[place])).squaredNorm();
    near.emplace_back(other == place ? -1 : distance, order[other]);
  }
  std::vector<std::int32_t> columns(std::min(most_neighbours + 1, count));
  std::partial_sort(near.begin(), near.begin() + std::ssize(columns), near.end());
  for (std::size_t at = 0; at < columns.size(); ++at) columns[at] = near[at].second;
  std::ranges::sort(columns);
  return columns;
}

/// 1 for the line at `own`, and minus the coefficients of its regression for the others.
Eigen::VectorXd regression_weights(const RowMajor& lines, std::int64_t own) {
  Eigen::MatrixXd gram = lines * lines.transpose();
  Eigen::VectorXd target = gram.col(own);
  target[own] = 0;
  gram.row(own).setZero();
  gram.col(own).setZero();
  gram.diagonal().array() += 1e-4 * gram.trace() + 1e-30;
  Eigen::VectorXd weights = -gram.llt().solve(target);
  weights[own] = 1;
  return weights;
}

}  // namespace

DenseMatrix<double> column_coordinates(const Factors& factors) {
  Eigen::MatrixXd moments = view(factors.left).transpose() * view(factors.left);
  moments /= static_cast<double>(std::max<std::int64_t>(1, factors.left.rows));
  moments.diagonal().array() += 1e-9 * moments.trace() + 1e-30;
  const RowMajor points = view(factors.right) * Eigen::MatrixXd(moments.llt().matrixL());
  return {points.rows(), points.cols(), {points.data(), points.data() + points.size()}};
}

SparseMatrix temporal_constraint(std::span<const double> times, double weight) {
  SparseMatrix changes{0, std::ssize(times), {0}};
  if (times.size() < 2) return changes;
  std::vector<double> steps(times.size() - 1);
  std::ranges::transform(times.subspan(1), times, steps.begin(), std::minus{});
  const double usual = steps.empty() ? 0 : upper_median(steps);
  for (std::int32_t row = 0; row < std::ssize(steps); ++row) {
    const double size = std::sqrt(weight * std::min(1.0, usual / (times[row + 1] - times[row])));
    changes.column_indices.insert(changes.column_indices.end(), {row, row + 1});
    changes.values.insert(changes.values.end(), {-size, size});
    changes.row_starts.push_back(std::ssize(changes.values));
    ++changes.rows;
  }
  return changes;
}

SparseMatrix spatial_constraint(const Context& context, const Factors& factors, double weight) {
  const RowMajor points = view(column_coordinates(factors));
  const std::int64_t columns = points.rows();
  if (columns < 2 || !std::isnormal(points.squaredNorm())) return {0, columns, {0}};
  Eigen::Index widest = 0;
  (points.rowwise() - points.colwise().mean()).colwise().squaredNorm().maxCoeff(&widest);
  std::vector<std::int32_t> order(columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t column) { return points(column, widest); });

  const std::int64_t length = std::min(most_neighbours + 1, columns);
  SparseMatrix rest{columns, columns, std::vector<std::int64_t>(columns + 1),
                    std::vector<std::int32_t>(columns * length),
                    std::vector<double>(columns * length)};
  std::vector<double> misfits(columns);
  parallel_ranges(thread_count(context), columns, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t place = begin; place < end; ++place) {
      const std::vector<std::int32_t> near = neighbours_of(points, order, place);
      const RowMajor lines = points(near, Eigen::all);
      const Eigen::VectorXd weights =
          regression_weights(lines, std::ranges::find(near, order[place]) - near.begin());
      std::ranges::copy(near, rest.column_indices.begin() + place * length);
      std::copy_n(weights.data(), length, rest.values.begin() + place * length);
      rest.row_starts[place + 1] = (place + 1) * length;
      misfits[place] = (weights.transpose() * lines).squaredNorm();
    }
  });
  // The full weight is for regressions that leave no more than this share unexplained.
  constexpr double close_fit = 0.01;
  const double misfit = std::accumulate(misfits.begin(), misfits.end(), 0.0) / points.squaredNorm();
  const double size = std::sqrt(weight * close_fit / std::max(misfit, close_fit));
  for (double& value : rest.values) value *= size;
  return rest;
}

}  // namespace gapless::classic

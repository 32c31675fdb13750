// Lanczos's method, in two passes so that no basis is stored: the first finds the tridiagonal
// matrix, and the second builds the same basis again and sums the eigenvector from it.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "graph_features/iterations.hpp"

namespace gapless {
namespace {

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  ///< The last leads out of the matrix.

  /// Factorises `shift` minus the leading block, if the shift is above all its eigenvalues.
  bool factorise(double shift, std::vector<double>& pivots) const {
    for (std::size_t row = 0; row < pivots.size(); ++row) {
      pivots[row] = shift - diagonal[row];
      if (row > 0) pivots[row] -= beside[row - 1] * beside[row - 1] / pivots[row - 1];
      if (!(pivots[row] > 0)) return false;
    }
    return true;
  }

  /// Of the leading block, by bisection and then inverse iteration.
  [[nodiscard]] Iterate leading_eigenvector(std::size_t size) const {
    std::vector<double> pivots(size);
    double low = 0;
    double high = 2 * (std::ranges::max(diagonal) + 2 * std::ranges::max(beside));
    if (high == 0) return {{1}};
    for (int halving = 0; halving < 56; ++halving) {
      const double middle = (low + high) / 2;
      (factorise(middle, pivots) ? high : low) = middle;
    }
    // Copies of the eigenvalue that rounding makes are far closer than this, so they stay mixed.
    factorise(high * (1 + 1e-10), pivots);
    std::vector<double> values(size);
    values[0] = 1;
    for (int round = 0; round < 8; ++round) {
      for (std::size_t row = 1; row < size; ++row) {
        values[row] += beside[row - 1] / pivots[row - 1] * values[row - 1];
      }
      for (std::size_t row = size; row-- > 0;) {
        if (row + 1 < size) values[row] += beside[row] * values[row + 1];
        values[row] /= pivots[row];
      }
      const double length =
          std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
      for (double& value : values) value /= length;
    }
    return {std::move(values), high};
  }
};

class LanczosBasis {
 public:
  LanczosBasis(const VertexMap& map, const Buffer<double>& start)
      : map_(map), now_(map.filled(0)), before_(map.filled(0)), next_(map.filled(0)) {
    map.store({1 / std::sqrt(map.store({1, start.data()}, now_)), start.data()}, now_);
  }

  [[nodiscard]] const double* now() const { return now_.data(); }

  void advance() {
    const double behind = matrix.beside.empty() ? 0 : matrix.beside.back();
    map_.apply(now(), next_.data());
    const double own = map_.device.graphs().store(
        map_.vertices, {1, next_.data(), -behind, before_.data()}, next_.data(), now());
    const double ahead = std::sqrt(map_.store({1, next_.data(), -own, now()}, next_));
    map_.store({ahead > 0 ? 1 / ahead : 0, next_.data()}, before_);
    std::swap(now_, before_);
    matrix.diagonal.push_back(own);
    matrix.beside.push_back(ahead);
  }

  Tridiagonal matrix;

 private:
  const VertexMap& map_;
  Buffer<double> now_;
  Buffer<double> before_;
  Buffer<double> next_;
};

/// The eigenvector in terms of the basis.
Iterate find_coordinates(const VertexMap& map, const Buffer<double>& start) {
  LanczosBasis basis(map, start);
  const Tridiagonal& matrix = basis.matrix;
  Iterate found;
  double residual = 1;
  for (int size = 1, next_check = 1; size <= map.most_steps(); ++size) {
    basis.advance();
    const bool may_be_whole = matrix.beside.back() <= 1e-6 * found.eigenvalue;
    if (size == next_check || size == map.most_steps() || may_be_whole) {
      next_check = size + 1 + size / 32;
      found = matrix.leading_eigenvector(size);
      residual = matrix.beside.back() * std::abs(found.values.back());
      if (residual <= 10 * settled_change * found.eigenvalue) return found;
      residual /= found.eigenvalue;
    }
    map.report(size, residual);
  }
  const std::vector<double> halfway = matrix.leading_eigenvector(found.values.size() / 2).values;
  const double cosine =
      std::inner_product(halfway.begin(), halfway.end(), found.values.begin(), 0.0);
  found.has_settled = false;
  found.error = std::sqrt(std::max(2 - 2 * cosine, 0.0) / map.vertices);
  return found;
}

}  // namespace

Iterate lanczos_iteration(const VertexMap& map, const Buffer<double>& start) {
  Iterate limit = find_coordinates(map, start);
  const Buffer<double> sum = map.filled(0);
  LanczosBasis basis(map, start);
  double squares = 0;
  for (const double coordinate : limit.values) {
    squares = map.store({1, sum.data(), coordinate, basis.now()}, sum);
    basis.advance();
    map.report(0, settled_change);
  }
  limit.values = sum.download();
  for (double& value : limit.values) value = std::max(value / std::sqrt(squares), 0.0);
  return limit;
}

}  // namespace gapless

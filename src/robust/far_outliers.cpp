#include "robust/far_outliers.hpp"

#include <algorithm>
#include <cmath>

#include "core/order_statistics.hpp"
#include "kernels/robust_admm.hpp"

namespace gapless {

template <class T>
FarOutliers<T>::FarOutliers(const DenseMatrix<T>& vectors, const std::vector<double>& largest,
                            double usual)
    : vectors_(vectors) {
  constexpr double far = 64;
  std::vector<T> sizes;
  for (std::int64_t column = 0; column < vectors.columns; ++column) {
    if (largest[column] <= far * usual) continue;
    sizes.clear();
    for (std::int64_t row = 0; row < vectors.rows; ++row) {
      if (!std::isnan(vectors(row, column))) sizes.push_back(std::abs(vectors(row, column)));
    }
    const double cap = far * std::max<double>(usual, upper_median(sizes));
    if (cap > 0 && cap < largest[column]) {
      capped_.push_back({column, std::ssize(sizes), static_cast<T>(cap)});
    }
  }
}

template <class T>
DenseMatrix<T> FarOutliers<T>::brought_near() const {
  DenseMatrix<T> near = vectors_;
  for (const auto& [column, known, cap] : capped_) {
    for (std::int64_t row = 0; row < near.rows; ++row) {
      T& value = near(row, column);
      if (std::abs(value) > cap) value = std::copysign(cap, value);
    }
  }
  return near;
}

template <class T>
std::vector<std::int64_t> FarOutliers<T>::put_back(const SeparationOptions& options,
                                                   Separation<T>& separation) const {
  std::vector<std::int64_t> failed;
  for (const auto& [column, known, cap] : capped_) {
    double excess = 0;
    bool is_followed = false;
    for (std::int64_t row = 0; row < vectors_.rows; ++row) {
      const T value = vectors_(row, column);
      if (std::isnan(value) || std::abs(value) <= cap) continue;
      const T clean = separation.clean(row, column);
      is_followed = is_followed || std::abs(clean) > cap / 2;
      excess += static_cast<double>(std::abs(value)) - cap;
      separation.sparse(row, column) = value - clean;
    }
    const double alpha = options.alpha.value_or(robust::default_alpha(known));
    separation.optimality[column].objective += alpha * excess;
    separation.optimality[column].lower_bound += alpha * excess;
    if (is_followed) failed.push_back(column);
  }
  return failed;
}

template class FarOutliers<float>;
template class FarOutliers<double>;

}  // namespace gapless

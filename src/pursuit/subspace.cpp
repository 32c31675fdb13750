// Subspace iteration with Rayleigh-Ritz. The basis stays near the singular vectors, so its Gram
// matrix is near a diagonal one, and floats resolve singular values far below the largest.
#include "pursuit/subspace.hpp"

#include <Eigen/Eigenvalues>

#include "core/arithmetic.hpp"

namespace gapless::pursuit {

Subspace::Subspace(Device& device, std::int64_t columns, std::uint64_t seed)
    : device_(device), seed_(seed) {
  basis_.rows = columns;
  widen(16);
  clear_sums();
}

ArrayBuffer Subspace::product(const Oriented& left, const Oriented& right) const {
  ArrayBuffer result(device_, left.rows(), right.columns());
  device_.arrays().multiply(left, right, result);
  return result;
}

void Subspace::add(const Array& strip, float* scratch) {
  ArrayKernels& arrays = device_.arrays();
  const Array projected{scratch, strip.rows, width()};
  arrays.multiply(strip, basis_, projected);
  const auto add_to = [&](const Array& sum, const Array& left) {
    const ArrayBuffer term = product(transposed(left), projected);
    arrays.for_each(sum, steps::AddScaled{term.data, sum.data, 1});
  };
  add_to(gram_, projected);
  if (!is_whole()) add_to(image_, strip);
}

void Subspace::resolve() {
  const std::int64_t size = width();
  const std::vector<float> gram = gram_.download();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> eigen(
      Eigen::Map<const Eigen::MatrixXf>(gram.data(), size, size).cast<double>());
  rotation_.resize(size * size);
  singular_values_.resize(size);
  for (std::int64_t place = 0; place < size; ++place) {
    const std::int64_t from = size - 1 - place;
    singular_values_[place] = std::sqrt(std::max(eigen.eigenvalues()[from], 0.0));
    for (std::int64_t row = 0; row < size; ++row) {
      rotation_[row * size + place] = static_cast<float>(eigen.eigenvectors()(row, from));
    }
  }
}

ArrayBuffer Subspace::vectors(int count, const std::function<double(double)>& scale_of) const {
  const std::int64_t places = round_up(std::max(count, 1), 16);
  std::vector<float> scaled(width() * places);
  for (int place = 0; place < count; ++place) {
    const double scale = scale_of(singular_values_[place]);
    for (std::int64_t row = 0; row < width(); ++row) {
      scaled[row * places + place] = static_cast<float>(scale * rotation_[row * width() + place]);
    }
  }
  return product(basis_, ArrayBuffer(device_, scaled, places));
}

bool Subspace::renew(int rank) {
  ArrayKernels& arrays = device_.arrays();
  const std::int64_t wanted = rank + std::max(4, rank / 4);
  const bool is_crowded = !is_whole() && wanted > width();
  if (is_whole()) {
    // A step of Newton and Schulz keeps rounding from piling up.
    basis_ = product(basis_, ArrayBuffer(device_, rotation_, width()));
    const ArrayBuffer mend = product(transposed(basis_), basis_);
    arrays.for_each(mend, steps::Scale{mend.data, mend.data, -0.5F, 1.5F});
    basis_ = product(basis_, mend);
  } else {
    // With the shift, a direction in which the array is zero stays as it is.
    const double shift = std::max(1e-8 * singular_values_[0] * singular_values_[0], 1e-20);
    arrays.for_each(image_, steps::AddScaled{basis_.data, image_.data, static_cast<float>(shift)});
    basis_ = std::move(image_);
    basis_ = vectors(static_cast<int>(width()),
                     [&](double singular) { return 1 / (singular * singular + shift); });
    if (is_crowded) {
      widen(round_up(width() * 3 / 2, 16));
    } else {
      orthonormalise();
    }
  }
  clear_sums();
  return is_crowded;
}

void Subspace::widen(std::int64_t wanted) {
  constexpr std::int64_t widest_part = 2048;  // A GPU holds a panel of it in shared memory.
  const std::int64_t size = basis_.rows;
  const bool takes_all = 2 * wanted >= size || wanted > widest_part;
  ArrayBuffer wider(device_, size, takes_all ? size : wanted);
  ArrayKernels& arrays = device_.arrays();
  if (takes_all) {
    wider.zero();
    arrays.for_each(wider, steps::Scale{wider.data, wider.data, 0, 1});
    basis_ = std::move(wider);
    return;
  }
  arrays.for_each(wider,
                  steps::WhiteNoise{Random(seed_, wanted), static_cast<int>(wanted), wider.data});
  const auto lines = [](const Array& array) {
    return Lines<float>{array.data, array.rows, static_cast<int>(array.columns)};
  };
  if (width() > 0)
    arrays.for_each(basis_, steps::CopyPlaces<float>{lines(basis_), 0, lines(wider), 0});
  basis_ = std::move(wider);
  orthonormalise();
}

// Shifted Cholesky QR (Fukaya et al. 2020): each of the first passes gains two digits of condition.
void Subspace::orthonormalise() {
  const ArrayBuffer root(device_, width(), width());
  for (const float shift : {1e-4F, 1e-4F, 0.0F}) {
    std::vector<float> gram = product(transposed(basis_), basis_).download();
    for (std::int64_t place = 0; place < width(); ++place) gram[place * (width() + 1)] *= 1 + shift;
    device_.arrays().inverse_roots(ArrayBuffer(device_, gram, width()), root);
    basis_ = product(basis_, root);
  }
}

void Subspace::clear_sums() {
  gram_ = ArrayBuffer(device_, width(), width());
  gram_.zero();
  image_ = is_whole() ? ArrayBuffer() : ArrayBuffer(device_, basis_.rows, width());
  if (!is_whole()) image_.zero();
}

}  // namespace gapless::pursuit

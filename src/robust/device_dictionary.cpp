#include "robust/device_dictionary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/progress.hpp"
#include "kernels/robust.hpp"
#include "robust/checks.hpp"
#include "robust/reference_admm.hpp"
#include "robust/spectrum.hpp"

namespace gapless {
namespace {

/// A Gram matrix resolves eight digits of the singular values. Columns turned by its eigenvectors
/// differ mostly in length, so that each further round resolves as many more.
constexpr int most_rounds = 5;

struct Resolution {
  std::vector<int> kept;  ///< The eigenvalues that are more than the rounding of the columns.
  bool is_final = true;   ///< Whether all are known as well as `precision` calls for.
};

Resolution resolve(const std::vector<double>& gram, const robust::Spectrum& spectrum,
                   double precision) {
  constexpr double rounding = std::numeric_limits<double>::epsilon();
  const int count = static_cast<int>(spectrum.values.size());
  const double least_share = std::max(precision, 16 * rounding);
  const double floor = least_share * least_share * std::ranges::max(spectrum.values);
  Resolution resolution;
  for (int index = 0; index < count; ++index) {
    double error = 0;
    for (int source = 0; source < count; ++source) {
      const double weight = spectrum.vectors[source * count + index];
      error += rounding * weight * weight * gram[source * count + source];
    }
    const bool is_kept = spectrum.values[index] > floor;
    if (is_kept) resolution.kept.push_back(index);
    if (error > (is_kept ? 4 * precision * spectrum.values[index] : floor)) {
      resolution.is_final = false;
    }
  }
  return resolution;
}

}  // namespace

template <class T>
DeviceDictionary<T>::DeviceDictionary(Device& device, std::int64_t length)
    : device_(&device),
      length_(length),
      singular_values_on_device_(device, most_dictionary_columns) {}

template <class T>
void DeviceDictionary<T>::prepare(const T* columns, int count, double unit) {
  check_dictionary_width(count);
  singular_values_.clear();
  if (count == 0) return;
  RobustKernelsFor<T>& kernels = device_->robust().of<T>();
  auto from = Columns<const T>::plain(columns, length_, count);
  Buffer<T> turned;
  robust::Spectrum spectrum;
  Resolution resolution;
  for (int round = 1;; ++round) {
    const std::vector<double> gram = kernels.gram(from);
    spectrum = robust::spectrum_of(gram, count);
    resolution = resolve(gram, spectrum, std::numeric_limits<T>::epsilon());
    if (resolution.is_final || round == most_rounds) break;
    if (round == 1) turned = Buffer<T>(*device_, length_ * count);
    const auto to = Columns<T>::plain(turned.data(), length_, count);
    kernels.combine(from, spectrum.vectors, to);
    from = to.view();
  }

  const int rank = static_cast<int>(resolution.kept.size());
  if (rank == 0) return;
  std::vector<double> weights(count * rank);
  for (int place = 0; place < rank; ++place) {
    const int index = resolution.kept[place];
    const double singular_value = std::sqrt(spectrum.values[index]);
    singular_values_.push_back(singular_value * unit);
    for (int source = 0; source < count; ++source) {
      weights[source * rank + place] = spectrum.vectors[source * count + index] / singular_value;
    }
  }
  const std::int64_t slab = std::int64_t{Columns<T>::slab_rows} * rank;
  if (basis_.size() < from.slabs() * slab + basis_margin) {
    basis_ = {};
    basis_ = Buffer<T>(*device_, from.slabs() * slab + basis_margin);
  }
  device_->zero(basis_.data() + (from.slabs() - 1) * slab, (slab + basis_margin) * sizeof(T));
  kernels.combine(from, weights, Columns<T>::slabbed(basis_.data(), length_, rank));
  singular_values_on_device_.upload(singular_values_);
}

template <class T>
std::vector<Optimality> DeviceDictionary<T>::separate(const Context& context,
                                                      const SeparationOptions& options,
                                                      const DeviceVectors<T>& vectors) {
  check_options(options);
  const auto basis = Columns<const T>::slabbed(basis_.data(), length_, rank());
  const AdmmSettings settings{
      .alpha = options.alpha.value_or(0),
      .rho = options.rho.value_or(0),
      .tolerance = options.tolerance.value_or(std::is_same_v<T, float> ? 1e-5 : 1e-9),
      .max_iterations = options.max_iterations,
      .is_warm = vectors.is_warm};
  if (options.solver == SeparationSolver::reference) {
    return reference_admm(context, *device_, basis, singular_values_, settings, vectors);
  }
  const auto units = vectors.units.empty() ? Buffer<double>() : Buffer(*device_, vectors.units);
  const Buffer<Optimality> results(*device_, vectors.count);
  device_->robust().of<T>().separate(
      {basis, singular_values_on_device_.data(), vectors.values, vectors.clean, units.data(),
       results.data(), vectors.count, settings},
      [&] { check_stop(context); });
  return results.download();
}

template class DeviceDictionary<float>;
template class DeviceDictionary<double>;

}  // namespace gapless

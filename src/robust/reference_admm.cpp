// The device holds Z = [M | m] - U, with U the scaled dual, and M turned into Q diag(s). Once
// L = shrink(Z), the next Z has M + (Z - L) in its first columns. Its last column is the target of
// robust_passes.hpp, and is moved on the host by the same rule for an entry.
#include "robust/reference_admm.hpp"

#include <algorithm>
#include <cmath>

#include "core/progress.hpp"
#include "kernels/lone_crew.hpp"
#include "kernels/robust_admm.hpp"
#include "robust/spectrum.hpp"

namespace gapless {
namespace {

constexpr int check_interval = 10;

template <class T>
class ReferenceAdmm {
 public:
  ReferenceAdmm(Device& device, const Columns<const T>& basis, std::span<const double> singular)
      : device_(device),
        kernels_(device.robust().of<T>()),
        length_(basis.length),
        rank_(basis.count),
        singular_values_(singular),
        memory_(device, length_ * (2 * rank_ + 3)),
        values_(length_),
        states_(length_),
        line_(length_) {
    memory_.zero();
    std::vector<double> identity(rank_ * rank_);
    for (int place = 0; place < rank_; ++place) identity[place * rank_ + place] = 1;
    kernels_.combine(basis, identity, columns(basis_at(), rank_));
  }

  Optimality run(const Context& context, const AdmmSettings& settings, double unit, const T* values,
                 T* clean) {
    start(settings, unit, values);
    Optimality found;
    while (!found.converged && found.iterations < settings.max_iterations) {
      check_stop(context);
      iterate();
      const bool is_last = ++found.iterations == settings.max_iterations;
      if (is_last || (settings.tolerance > 0 && found.iterations % check_interval == 0)) {
        const Optimality now = measure();
        found.objective = now.objective * unit;
        found.lower_bound = std::min(now.lower_bound * unit, found.objective);
        found.converged = robust::is_within(found, settings.tolerance);
      }
    }
    upload(clean, [&](auto row) { return clean_at(row); });
    return found;
  }

 private:
  /// The columns are Z, Q, and two for `measure`.
  [[nodiscard]] int basis_at() const { return rank_ + 1; }
  [[nodiscard]] int spare_at() const { return 2 * rank_ + 1; }
  [[nodiscard]] T* column(int index) const { return memory_.data() + index * length_; }
  [[nodiscard]] Columns<T> columns(int first, int count) const {
    return Columns<T>::plain(column(first), length_, count);
  }

  [[nodiscard]] T slack_at(std::int64_t row) const {
    return robust::slack_of(values_[row], states_[row], limit_);
  }
  [[nodiscard]] T clean_at(std::int64_t row) const {
    return robust::clean_of(values_[row], states_[row], limit_);
  }

  template <class ValueAt>
  void upload(T* to, ValueAt value_at) {
    for (std::int64_t row = 0; row < length_; ++row) line_[row] = value_at(row);
    device_.upload(to, line_.data(), length_ * sizeof(T));
  }

  void start(const AdmmSettings& settings, double unit, const T* values) {
    device_.download(values_.data(), values, length_ * sizeof(T));
    double known = 0;
    double squares = 0;
    for (std::int64_t row = 0; row < length_; ++row) {
      states_[row] = std::isnan(values_[row]) ? 0 : values_[row];
      known += std::isnan(values_[row]) ? 0 : 1;
      squares += double{states_[row]} * states_[row];
    }
    alpha_ = settings.alpha > 0 ? settings.alpha : robust::default_alpha(known);
    rho_ = settings.rho > 0 ? settings.rho * unit : 15 / (squares > 0 ? std::sqrt(squares) : 1);
    limit_ = static_cast<T>(std::min<double>(alpha_ / rho_, std::numeric_limits<T>::max()));
    std::vector<double> scales(rank_ * rank_);
    for (int place = 0; place < rank_; ++place) {
      scales[place * rank_ + place] = bounds_.singular_values[place] =
          singular_values_[place] / unit;
    }
    kernels_.combine(columns(basis_at(), rank_).view(), scales, columns(0, rank_));
    upload(column(rank_), [&](auto row) { return states_[row]; });
  }

  void iterate() {
    const int size = rank_ + 1;
    const auto spectrum = robust::spectrum_of(kernels_.gram(columns(0, size).view()), size);
    std::vector<double> weights((size + rank_) * size);
    for (int index = 0; index < size; ++index) {
      const double removed = 1 / std::max(1.0, rho_ * std::sqrt(std::abs(spectrum.values[index])));
      for (int cell = 0; cell < size * size; ++cell) {
        weights[cell] += removed * spectrum.vectors[cell / size * size + index] *
                         spectrum.vectors[cell % size * size + index];
      }
    }
    for (int place = 0; place < rank_; ++place) {
      weights[(size + place) * size + place] = bounds_.singular_values[place];
    }
    kernels_.combine(columns(0, size + rank_).view(), weights, columns(0, size));
    device_.download(line_.data(), column(rank_), length_ * sizeof(T));
    upload(column(rank_), [&](auto row) {
      states_[row] = clean_at(row) - line_[row];
      return states_[row] + 2 * slack_at(row);
    });
  }

  Optimality measure() {
    robust::SplitSums sums{};
    upload(column(spare_at()), [&](auto row) { return clean_at(row); });
    upload(column(spare_at() + 1), [&](auto row) { return static_cast<T>(rho_ * slack_at(row)); });
    for (std::int64_t row = 0; row < length_; ++row) {
      if (std::isnan(values_[row])) continue;
      sums.sparse_cost += alpha_ * std::abs(values_[row] - clean_at(row));
      sums.dual_times_value += double{line_[row]} * values_[row];
    }
    const int size = rank_ + 2;
    const std::vector<double> gram = kernels_.gram(columns(basis_at(), size).view());
    std::vector<double> leave_rest(rank_ + 1, 1);
    for (int place = 0; place < rank_; ++place) {
      bounds_.along[place] = gram[place * size + rank_];
      bounds_.dual_along[place] = gram[place * size + rank_ + 1];
      leave_rest[place] = -bounds_.along[place];
    }
    sums.dual_squares = gram.back();
    kernels_.combine(columns(basis_at(), rank_ + 1).view(), leave_rest, columns(spare_at(), 1));
    sums.across = std::sqrt(kernels_.gram(columns(spare_at(), 1).view())[0]);
    robust::LoneCrew crew;
    return robust::bounds_of(crew, bounds_, rank_, sums);
  }

  Device& device_;
  RobustKernelsFor<T>& kernels_;
  std::int64_t length_;
  int rank_;
  std::span<const double> singular_values_;
  Buffer<T> memory_;
  std::vector<T> values_;
  std::vector<T> states_;
  std::vector<T> line_;
  robust::BoundsMemory bounds_{};
  double alpha_ = 0;
  double rho_ = 0;
  T limit_ = 0;
};

}  // namespace

template <class T>
std::vector<Optimality> reference_admm(const Context& context, Device& device,
                                       const Columns<const T>& basis,
                                       std::span<const double> singular_values,
                                       const AdmmSettings& settings,
                                       const DeviceVectors<T>& vectors) {
  ReferenceAdmm<T> admm(device, basis, singular_values);
  std::vector<Optimality> results(vectors.count);
  for (std::int64_t index = 0; index < vectors.count; ++index) {
    const std::int64_t first = index * basis.length;
    results[index] = admm.run(context, settings, vectors.units.empty() ? 1 : vectors.units[index],
                              vectors.values + first, vectors.clean + first);
  }
  return results;
}

template std::vector<Optimality> reference_admm(const Context&, Device&,
                                                const Columns<const float>&,
                                                std::span<const double>, const AdmmSettings&,
                                                const DeviceVectors<float>&);
template std::vector<Optimality> reference_admm(const Context&, Device&,
                                                const Columns<const double>&,
                                                std::span<const double>, const AdmmSettings&,
                                                const DeviceVectors<double>&);

}  // namespace gapless

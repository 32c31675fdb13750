#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/array_buffer.hpp"

namespace gapless::pursuit {

/// Follows the leading right singular vectors of a tall array that changes little by little. A
/// round shows it the array strip by strip, and ends with `resolve`.
class Subspace {
 public:
  Subspace(Device& device, std::int64_t columns, std::uint64_t seed);

  [[nodiscard]] std::int64_t width() const { return basis_.columns; }
  /// `scratch` has room for the strip.
  void add(const Array& strip, float* scratch);
  void resolve();
  /// From the largest down.
  [[nodiscard]] const std::vector<double>& singular_values() const { return singular_values_; }
  /// The first `count` vectors, each times `scale_of(its singular value)`, and then zeros.
  [[nodiscard]] ArrayBuffer vectors(int count, const std::function<double(double)>& scale_of) const;

  /// Starts the next round, with spare vectors past the first `rank`. True if it had to add some.
  bool renew(int rank);

 private:
  [[nodiscard]] bool is_whole() const { return basis_.columns == basis_.rows; }
  [[nodiscard]] ArrayBuffer product(const Oriented& left, const Oriented& right) const;
  void widen(std::int64_t wanted);
  void orthonormalise();
  void clear_sums();

  Device& device_;
  std::uint64_t seed_;
  ArrayBuffer basis_;
  ArrayBuffer gram_;             ///< Of the array times the basis.
  ArrayBuffer image_;            ///< array' array basis, unless the basis is whole.
  std::vector<float> rotation_;  ///< From the basis to the singular vectors.
  std::vector<double> singular_values_;
};

}  // namespace gapless::pursuit

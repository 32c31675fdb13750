// The same operands on two devices, for comparing a back end with the reference.
#pragma once

#include <limits>
#include <vector>

#include "backends/reference/reference.hpp"
#include "core/arithmetic.hpp"
#include "kernels/buffer.hpp"
#include "kernels/low_rank.hpp"
#include "support/back_ends.hpp"
#include "support/matrices.hpp"

namespace gapless::testing {

/// Random vectors on a device, padded with zeros.
template <class T>
class RandomLines {
 public:
  RandomLines(Device& device, std::int64_t count, int used, std::uint64_t seed, double scale = 1)
      : width_(static_cast<int>(round_up(used, width_unit))) {
    DenseMatrix<T> host = normal_matrix<T>(count, width_, seed);
    for (std::int64_t index = 0; index < count * width_; ++index) {
      host.values[index] *= index % width_ < used ? scale : 0;
    }
    buffer_ = Buffer<T>(device, host.values);
  }

  [[nodiscard]] Lines<T> lines() const { return {buffer_.data(), buffer_.size() / width_, width_}; }
  [[nodiscard]] std::vector<double> download() const {
    const std::vector<T> values = buffer_.download();
    return {values.begin(), values.end()};
  }

 private:
  int width_;
  Buffer<T> buffer_;
};

template <class T>
Buffer<T> zeros(Device& device, std::int64_t size) {
  Buffer<T> buffer(device, size);
  buffer.zero();
  return buffer;
}

using Results = std::vector<std::vector<double>>;

template <class T>
constexpr double rounding = 100 * std::numeric_limits<T>::epsilon();

/// Runs `compute(device)` on `device` and on the reference, and compares each result.
template <class Compute>
void expect_as_reference(Device& device, double tolerance, Compute compute) {
  const Results expected = compute(*open_reference_device());
  const Results found = compute(device);
  for (std::size_t index = 0; index < expected.size(); ++index) {
    EXPECT_LE(relative_error(found[index], expected[index]), tolerance) << "result " << index;
  }
}

}  // namespace gapless::testing

// The reference back end: serial, plain, and summing in double. It is the oracle that the other
// back ends are tested against.
#pragma once

#include <memory>

#include "kernels/device.hpp"
#include "kernels/low_rank.hpp"

namespace gapless {

std::unique_ptr<Device> open_reference_device();

template <class T>
class ReferenceLowRank : public LowRankKernels<T> {
 public:
  std::unique_ptr<ShardKernels<T>> open(const DenseCells<T>& cells) override;
  std::unique_ptr<ShardKernels<T>> open(const SparseCells<T>& cells) override;
  std::unique_ptr<SgdKernel<T>> open_sgd(const CompressedLines<T>& rows,
                                         std::int64_t columns) override;

  void sort_into_lines(const Triplets<T>& entries, const LineStore<T>& store) override;
  void transpose(const CompressedLines<T>& lines, const LineStore<T>& store) override;

  void set_noise(Lines<T> lines, const Noise& noise) override;
  void add_scaled(Lines<T> lines, double scale, Lines<T> addend) override;
  void add_gram(Lines<T> lines, double* gram) override;
  void multiply(Lines<T> lines, const T* square, Lines<T> product) override;
  void invert(const double* gram, int width, const Unknowns& unknowns, T* inverse) override;
  void add_ridge_gradient(const Descent<T>& descent) override;
  void step_exactly(const Descent<T>& descent, T* matrices, StepTotals* totals) override;
  void advance(const Descent<T>& descent, bool is_first) override;
  void turn(const Descent<T>& descent) override;
  void conclude(const Descent<T>& descent, StepTotals* totals) override;
};

/// For back ends that share the reference's line arithmetic.
template <class T>
double dot(const T* left, const T* right, int count) {
  double sum = 0;
  for (int place = 0; place < count; ++place) sum += double{left[place]} * right[place];
  return sum;
}

}  // namespace gapless

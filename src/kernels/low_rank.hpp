// The kernels of alternating least squares. Those named `add_` add to their output, so that
// shards and ranks can each contribute a part. Below, `mask` is 1 on known cells and 0 on holes.
#pragma once

#include <cstdint>
#include <memory>

#include "core/random.hpp"
#include "kernels/low_rank_types.hpp"
#include "kernels/sgd.hpp"

namespace gapless {

/// Kernels over the cells of one shard, in one layout.
template <class T>
class ShardKernels {
 public:
  virtual ~ShardKernels() = default;

  virtual void add_survey(Survey* survey) = 0;

  /// gradient += (mask * (values - own other')) other. An `own` without data counts as zero.
  /// A coarse pass may round `own` to the point where it took the gradient.
  virtual void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                            StepTotals* totals) = 0;

  /// product += (mask * (direction other')) other. `pass` is that of the latest gradient.
  virtual void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) = 0;

  /// Adds other' diag(mask of the line) other for `count` lines from `first`. Each matrix has
  /// `used` rows of `width` numbers, and only its upper triangle is defined.
  virtual void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                                   T* matrices) = 0;

  /// A coarse iterative step in one visit, for sparse lines that have no cell outside this shard.
  /// It uses none of the descent's work arrays. Only where `LowRankKernels::steps_whole_lines`.
  virtual void step_whole_lines(Side /*side*/, Lines<T> /*other*/, const Descent<T>& /*descent*/,
                                StepTotals* /*totals*/) {}
};

/// Uniform noise for some places of every line.
struct Noise {
  Random random;
  int first_place = 0;
  int end_place = 0;
  double centre = 0;
  double amplitude = 0;

  [[nodiscard]] constexpr double at(std::int64_t line, int place) const {
    const std::uint64_t counter = (static_cast<std::uint64_t>(line) << 20) + place;
    return centre + amplitude * (2 * random.uniform(counter) - 1);
  }
};

/// Kernels over factors. Square matrices are `width` by `width`.
template <class T>
class LowRankKernels {
 public:
  virtual ~LowRankKernels() = default;

  /// The cells must outlive the result.
  virtual std::unique_ptr<ShardKernels<T>> open(const DenseCells<T>& cells) = 0;
  virtual std::unique_ptr<ShardKernels<T>> open(const SparseCells<T>& cells) = 0;
  virtual std::unique_ptr<SgdKernel<T>> open_sgd(const CompressedLines<T>& rows,
                                                 std::int64_t columns) = 0;

  /// Both keep the order of the entries that end in one line.
  virtual void sort_into_lines(const Triplets<T>& entries, const LineStore<T>& store) = 0;
  virtual void transpose(const CompressedLines<T>& lines, const LineStore<T>& store) = 0;
  /// Whether `ShardKernels::step_whole_lines` is offered at this width.
  [[nodiscard]] virtual bool steps_whole_lines(int /*width*/) const { return false; }

  virtual void set_noise(Lines<T> lines, const Noise& noise) = 0;
  /// lines += scale * addend
  virtual void add_scaled(Lines<T> lines, double scale, Lines<T> addend) = 0;
  /// gram += lines' lines
  virtual void add_gram(Lines<T> lines, double* gram) = 0;
  /// product = lines square
  virtual void multiply(Lines<T> lines, const T* square, Lines<T> product) = 0;
  /// The inverse of gram + ridge over the free places, and zero elsewhere.
  virtual void invert(const double* gram, int width, const Unknowns& unknowns, T* inverse) = 0;

  /// gradient -= ridge * own
  virtual void add_ridge_gradient(const Descent<T>& descent) = 0;

  /// Solves (matrix + ridge) direction = gradient for each line and moves `own` that way.
  /// Overwrites the matrices.
  virtual void step_exactly(const Descent<T>& descent, T* matrices, StepTotals* totals) = 0;

  /// With the curvature in `product`: moves each line to its minimum along its direction.
  virtual void advance(const Descent<T>& descent, bool is_first) = 0;
  /// With the preconditioned gradient in `product`: turns to the next conjugate direction.
  virtual void turn(const Descent<T>& descent) = 0;
  /// With the preconditioned gradient in `product`: repeats the last step length along it where
  /// that is safe, and adds up the gains.
  virtual void conclude(const Descent<T>& descent, StepTotals* totals) = 0;
};

}  // namespace gapless

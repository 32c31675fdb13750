#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernels/arrays.hpp"
#include "kernels/buffer.hpp"
#include "lowrank/completion.hpp"
#include "shards/shards.hpp"

namespace gapless::classic {

/// Lines that own their memory.
template <class T>
struct Block : Lines<T> {
  Buffer<T> memory;
};

/// A square matrix in host memory, row after row, as wide as the lines that it belongs to.
using Square = std::vector<double>;

/// One matrix on a device, for any number of fits in precision T, and the algebra that they are
/// written in. Like `Completion`, it picks the layout from the share of known cells.
template <class T>
class Workspace {
 public:
  Workspace(Context context, Device& device, DenseMatrix<T> values);
  Workspace(Context context, Device& device, const SparseMatrix& values);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Device& device() const { return device_; }
  /// In host memory, in the chosen layout.
  [[nodiscard]] const Matrix& values() const { return values_; }
  [[nodiscard]] ShardKernels<T>& cells() const { return *shards_->all()[0].cells; }

  [[nodiscard]] const Survey& survey() const { return survey_; }
  /// The number of known cells in each line.
  [[nodiscard]] const std::vector<double>& counts(Side side) const {
    return counts_[side == Side::rows ? 0 : 1];
  }
  [[nodiscard]] std::int64_t lines(Side side) const { return std::ssize(counts(side)); }
  [[nodiscard]] double density() const;

  [[nodiscard]] Block<T> zeros(std::int64_t count, int places) const;
  [[nodiscard]] Block<T> zeros_like(Lines<T> lines) const {
    return zeros(lines.count, lines.width);
  }
  [[nodiscard]] Block<T> upload(const DenseMatrix<double>& factor) const;
  [[nodiscard]] DenseMatrix<double> download(Lines<T> lines, int places) const;

  /// product = (mask * (values - own other')) other. Returns the squared error.
  double residual_product(ShardKernels<T>& cells, const Pass<T>& pass, Lines<T> own,
                          Lines<T> product);
  [[nodiscard]] Square gram(Lines<T> lines) const;
  /// The inverse of gram + ridge over the free places.
  [[nodiscard]] Buffer<T> inverse(const Square& gram, int width, const Unknowns& unknowns) const;
  [[nodiscard]] Buffer<T> on_device(const Square& square) const;
  void multiply(Lines<T> lines, const Buffer<T>& square, Lines<T> product) const;
  /// lines = lines square
  void transform(Block<T>& lines, const Square& square) const;
  /// to = kept * to + scale * from
  void mix(Lines<T> to, double kept, double scale, Lines<T> from) const;
  double dot(Lines<T> left, Lines<T> right);
  void for_each(std::int64_t rows, int columns, const steps::Any& step) const;
  double sum(std::int64_t rows, int columns, const steps::Any& step);

  /// Whether a fit is done, as `AlsSettings::tolerance` defines that, after a sweep that lowered
  /// its objective by `gain`.
  [[nodiscard]] bool has_settled(double gain, double squared_error, double tolerance) const;
  [[nodiscard]] AlsOutcome outcome(int sweeps, bool converged, double squared_error) const;

 private:
  void open();

  Context context_;
  Device& device_;
  Matrix values_;
  Buffer<T> device_values_;
  std::unique_ptr<Shards<T>> shards_;
  Survey survey_;
  std::array<std::vector<double>, 2> counts_;
  Buffer<StepTotals> totals_;
};

}  // namespace gapless::classic

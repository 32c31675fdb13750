#include "classic/workspace.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "lowrank/layout.hpp"

namespace gapless::classic {

template <class T>
Workspace<T>::Workspace(Context context, Device& device, DenseMatrix<T> values)
    : context_(std::move(context)), device_(device), totals_(device, 1) {
  const std::int64_t known = known_count(values.values, thread_count(context_));
  values_ = suits_dense_layout(values.rows, values.columns, known) ? Matrix(std::move(values))
                                                                   : to_sparse(values);
  open();
}

template <class T>
Workspace<T>::Workspace(Context context, Device& device, const SparseMatrix& values)
    : context_(std::move(context)),
      device_(device),
      values_(suits_dense_layout(values.rows, values.columns, std::ssize(values.values))
                  ? Matrix(to_dense<T>(values))
                  : values),
      totals_(device, 1) {
  open();
}

template <class T>
void Workspace<T>::open() {
  const std::int64_t rows = row_count(values_);
  counts_ = {std::vector<double>(rows), std::vector<double>(column_count(values_))};
  for_each_known(values_, [&](std::int64_t row, std::int64_t column, double value) {
    ++counts_[0][row];
    ++counts_[1][column];
    ++survey_.known;
    survey_.squares += value * value;
  });
  const auto* dense = std::get_if<DenseMatrix<T>>(&values_);
  if (dense == nullptr) {
    shards_ = std::make_unique<Shards<T>>(device_, std::get<SparseMatrix>(values_), rows);
    return;
  }
  if (!device_.is_host()) device_values_ = Buffer<T>(device_, dense->values);
  const T* first = device_.is_host() ? dense->values.data() : device_values_.data();
  shards_ = std::make_unique<Shards<T>>(device_, DenseCells<T>{first, rows, dense->columns}, rows);
}

template <class T>
double Workspace<T>::density() const {
  return survey_.known / static_cast<double>(lines(Side::rows) * lines(Side::columns));
}

template <class T>
Block<T> Workspace<T>::zeros(std::int64_t count, int places) const {
  const auto width = static_cast<int>(round_up(std::max(places, 1), width_unit));
  Buffer<T> memory(device_, count * width);
  memory.zero();
  return {{memory.data(), count, width}, std::move(memory)};
}

template <class T>
Block<T> Workspace<T>::upload(const DenseMatrix<double>& factor) const {
  Block<T> block = zeros(factor.rows, static_cast<int>(factor.columns));
  std::vector<T> host(block.size());
  for (std::int64_t line = 0; line < factor.rows; ++line) {
    std::copy_n(factor.values.begin() + line * factor.columns, factor.columns,
                host.begin() + line * block.width);
  }
  block.memory.upload(host);
  return block;
}

template <class T>
DenseMatrix<double> Workspace<T>::download(Lines<T> lines, int places) const {
  std::vector<T> host(lines.size());
  device_.download(host.data(), lines.data, host.size() * sizeof(T));
  DenseMatrix<double> factor{lines.count, places, std::vector<double>(lines.count * places)};
  for (std::int64_t line = 0; line < lines.count; ++line) {
    std::copy_n(host.begin() + line * lines.width, std::min(places, lines.width),
                factor.values.begin() + line * places);
  }
  return factor;
}

template <class T>
double Workspace<T>::residual_product(ShardKernels<T>& cells, const Pass<T>& pass, Lines<T> own,
                                      Lines<T> product) {
  check_stop(context_);
  totals_.zero();
  device_.zero(product.data, product.size() * sizeof(T));
  cells.add_gradient(pass, own, product, totals_.data());
  return totals_.download()[0].squared_error;
}

template <class T>
Square Workspace<T>::gram(Lines<T> lines) const {
  Buffer<double> square(device_, lines.width * lines.width);
  square.zero();
  device_.low_rank<T>().add_gram(lines, square.data());
  return square.download();
}

template <class T>
Buffer<T> Workspace<T>::inverse(const Square& gram, int width, const Unknowns& unknowns) const {
  Buffer<T> square(device_, std::ssize(gram));
  device_.low_rank<T>().invert(Buffer<double>(device_, gram).data(), width, unknowns,
                               square.data());
  return square;
}

template <class T>
Buffer<T> Workspace<T>::on_device(const Square& square) const {
  return {device_, std::vector<T>(square.begin(), square.end())};
}

template <class T>
void Workspace<T>::multiply(Lines<T> lines, const Buffer<T>& square, Lines<T> product) const {
  device_.low_rank<T>().multiply(lines, square.data(), product);
}

template <class T>
void Workspace<T>::transform(Block<T>& lines, const Square& square) const {
  Block<T> product = zeros_like(lines);
  multiply(lines, on_device(square), product);
  lines = std::move(product);
}

template <class T>
void Workspace<T>::mix(Lines<T> to, double kept, double scale, Lines<T> from) const {
  for_each(to.count, to.width,
           steps::Mix<T>{from.data, to.data, static_cast<T>(scale), static_cast<T>(kept)});
}

template <class T>
double Workspace<T>::dot(Lines<T> left, Lines<T> right) {
  return sum(left.count, left.width, steps::InnerProduct<T>{left.data, right.data});
}

template <class T>
void Workspace<T>::for_each(std::int64_t rows, int columns, const steps::Any& step) const {
  device_.arrays().for_each(rows, columns, step, nullptr);
}

template <class T>
double Workspace<T>::sum(std::int64_t rows, int columns, const steps::Any& step) {
  device_.arrays().for_each(rows, columns, step, &totals_.data()->gain);
  return totals_.download()[0].gain;
}

template <class T>
bool Workspace<T>::has_settled(double gain, double squared_error, double tolerance) const {
  constexpr double rounding = 4 * std::numeric_limits<T>::epsilon();
  return gain <= std::max(tolerance * squared_error, rounding * rounding * survey_.squares) ||
         squared_error <= tolerance * tolerance * survey_.squares;
}

template <class T>
AlsOutcome Workspace<T>::outcome(int sweeps, bool converged, double squared_error) const {
  return {.sweeps = sweeps,
          .converged = converged,
          .residual = survey_.squares > 0 ? std::sqrt(squared_error / survey_.squares) : 0};
}

template class Workspace<float>;
template class Workspace<double>;

}  // namespace gapless::classic

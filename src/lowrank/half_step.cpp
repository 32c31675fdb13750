// With one factor held, each line of the other has a small least-squares problem of its own:
//
//   (other' diag(mask) other + ridge) move = gradient
//
// The exact step builds and factorises that matrix for every line, at a cost of rank^2 for each
// known cell. The iterative step never builds it. Where holes fall at random, every line's matrix
// is near density * other' other + ridge, so with that one preconditioner a single conjugate
// gradient iteration all but solves every line, at a cost of rank for each cell.
#include "lowrank/half_step.hpp"

#include <algorithm>
#include <vector>

#include "core/progress.hpp"

namespace gapless {

template <class T>
HalfStep<T>::HalfStep(const Context& context, Device& device, Ranks& ranks, const Shards<T>& shards,
                      Lines<T> left, Lines<T> right)
    : context_(context),
      device_(device),
      kernels_(device.low_rank<T>()),
      ranks_(ranks),
      shards_(shards),
      left_(left),
      right_(right),
      group_lines_(std::max(shards.largest_rows(), right.count)),
      work_(device, 3 * group_lines_ * left.width),
      searches_(device, group_lines_),
      gram_(device, left.width * left.width),
      preconditioners_{{{device, gram_.size()}, {device, gram_.size()}}},
      totals_(device, 1) {}

template <class T>
StepTotals HalfStep<T>::take(const StepPlan& plan) {
  totals_.zero();
  bool& has_preconditioner = has_preconditioners_[plan.side == Side::rows ? 0 : 1];
  if (!plan.keeps_preconditioner) has_preconditioner = false;
  if (plan.method != StepMethod::exact && !has_preconditioner && !takes_whole_lines(plan)) {
    has_preconditioner = true;
    Unknowns per_density = plan.unknowns;
    per_density.ridge /= plan.density;
    per_density.offset_ridge /= plan.density;
    kernels_.invert(gram(opposite(plan.side)).data(), left_.width, per_density,
                    preconditioner(plan.side));
  }
  if (plan.side == Side::rows) {
    for (const Shard<T>& shard : shards_.all()) {
      solve(plan, {&shard, 1}, left_.slice(shard.first_row, shard.rows));
    }
  } else {
    solve(plan, shards_.all(), right_);
  }
  if (plan.method == StepMethod::power) return {};

  // Every rank has moved all the columns, so of that side's totals only the error is a part.
  const int parts = plan.side == Side::rows ? sizeof(StepTotals) / sizeof(double) : 1;
  ranks_.sum(device_, &totals_.data()->squared_error, parts);
  return totals_.download()[0];
}

template <class T>
bool HalfStep<T>::takes_whole_lines(const StepPlan& plan) const {
  const bool are_whole =
      plan.side == Side::rows || (shards_.all().size() == 1 && ranks_.is_alone());
  return are_whole && shards_.is_sparse() && plan.method == StepMethod::iterative &&
         plan.accuracy == PassAccuracy::coarse && kernels_.steps_whole_lines(left_.width);
}

template <class T>
T* HalfStep<T>::preconditioner(Side side) const {
  return preconditioners_[side == Side::rows ? 0 : 1].data();
}

template <class T>
void HalfStep<T>::solve(const StepPlan& plan, std::span<const Shard<T>> shards, Lines<T> own) {
  const auto work = [&](int index) {
    return Lines<T>{work_.data() + index * group_lines_ * own.width, own.count, own.width};
  };
  const Group group{
      plan,
      shards,
      {own, work(0), work(1), work(2), searches_.data(), plan.unknowns, plan.relaxation}};
  const Descent<T>& descent = group.descent;
  if (takes_whole_lines(plan)) {
    check_stop(context_);
    const Lines<T> other = plan.side == Side::rows ? right_ : left_;
    return shards[0].cells->step_whole_lines(plan.side, other, descent, totals_.data());
  }

  const bool is_zero = plan.method == StepMethod::power && plan.unknowns.constant < 0;
  sum_over_cells(group, descent.gradient.data, own.size(), [&](auto& cells, const Pass<T>& pass) {
    cells.add_gradient(pass, is_zero ? Lines<T>{} : own, descent.gradient, totals_.data());
  });
  if (plan.unknowns.ridge > 0 || plan.unknowns.offset_ridge > 0)
    kernels_.add_ridge_gradient(descent);

  switch (plan.method) {
    case StepMethod::power:
      kernels_.multiply(descent.gradient, preconditioner(group.plan.side), descent.direction);
      return kernels_.add_scaled(own, 1 / plan.density, descent.direction);
    case StepMethod::exact:
      return step_exactly(group);
    case StepMethod::iterative:
      return step_iteratively(group);
  }
}

template <class T>
void HalfStep<T>::step_exactly(const Group& group) {
  // A CPU wants a batch that stays in its cache, and a GPU one that fills it.
  const std::int64_t batch_bytes = device_.is_host() ? 16 << 20 : 256 << 20;
  const std::int64_t lines = group.descent.own.count;
  const std::int64_t matrix_size = group.plan.unknowns.used * left_.width;
  const std::int64_t batch =
      std::min(lines, std::max<std::int64_t>(64, batch_bytes / (matrix_size * sizeof(T))));
  if (normal_matrices_.size() < batch * matrix_size) {
    normal_matrices_ = {};
    normal_matrices_ = Buffer<T>(device_, batch * matrix_size);
  }
  T* const matrices = normal_matrices_.data();
  for (std::int64_t first = 0; first < lines; first += batch) {
    const std::int64_t count = std::min(batch, lines - first);
    sum_over_cells(group, matrices, count * matrix_size, [&](auto& cells, const Pass<T>& pass) {
      cells.add_normal_matrices(pass, first, count, matrices);
    });
    kernels_.step_exactly(group.descent.slice(first, count), matrices, totals_.data());
  }
}

template <class T>
void HalfStep<T>::step_iteratively(const Group& group) {
  const Descent<T>& descent = group.descent;
  kernels_.multiply(descent.gradient, preconditioner(group.plan.side), descent.direction);
  for (int iteration = 0; iteration < group.plan.iterations; ++iteration) {
    if (iteration > 0) kernels_.turn(descent);
    sum_over_cells(group, descent.product.data, descent.product.size(),
                   [&](auto& cells, const Pass<T>& pass) {
                     cells.add_curvature(pass, descent.direction, descent.product);
                   });
    kernels_.advance(descent, iteration == 0);
    kernels_.multiply(descent.gradient, preconditioner(group.plan.side), descent.product);
  }
  kernels_.conclude(descent, totals_.data());
}

/// A row has all its cells in one shard; a column has some in every shard of every rank.
template <class T>
template <class Add>
void HalfStep<T>::sum_over_cells(const Group& group, T* sums, std::int64_t count, Add add) {
  const StepPlan& plan = group.plan;
  check_stop(context_);
  device_.zero(sums, count * sizeof(T));
  for (const Shard<T>& shard : group.shards) {
    const Lines<T> other =
        plan.side == Side::rows ? right_ : left_.slice(shard.first_row, shard.rows);
    add(*shard.cells, Pass<T>{plan.side, other, plan.unknowns.used, plan.accuracy, plan.magnitude});
  }
  if (plan.side == Side::columns) ranks_.sum(device_, sums, count);
}

template <class T>
const Buffer<double>& HalfStep<T>::gram(Side side) {
  gram_.zero();
  kernels_.add_gram(side == Side::rows ? left_ : right_, gram_.data());
  if (side == Side::rows) ranks_.sum(device_, gram_.data(), gram_.size());
  return gram_;
}

template <class T>
void HalfStep<T>::transform(Side side, std::span<const double> square) {
  const Buffer<T> on_device(device_, std::vector<T>(square.begin(), square.end()));
  const Lines<T> factor = side == Side::rows ? left_ : right_;
  for (std::int64_t first = 0; first < factor.count; first += group_lines_) {
    const Lines<T> part = factor.slice(first, std::min(group_lines_, factor.count - first));
    const Lines<T> product{work_.data(), part.count, part.width};
    kernels_.multiply(part, on_device.data(), product);
    device_.zero(part.data, part.size() * sizeof(T));
    kernels_.add_scaled(part, 1, product);
  }
}

template class HalfStep<float>;
template class HalfStep<double>;

}  // namespace gapless

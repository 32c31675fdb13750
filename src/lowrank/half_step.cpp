// With one factor held, each line of the other has a small least-squares problem of its own:
//
//   (other' diag(mask) other + ridge) move = gradient
//
// The exact step builds and factorises that matrix for every line, at a cost of rank^2 for each
// known cell. The iterative step never builds it. Where holes fall at random, every line's matrix
// is near density * other' other + ridge, so with that one preconditioner a single conjugate
// gradient iteration all but solves every line, at a cost of rank for each cell.
#include "lowrank/half_step.hpp"

#include "core/arithmetic.hpp"
#include "core/progress.hpp"

namespace gapless {

template <class T>
HalfStep<T>::HalfStep(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
                      Lines<T> right, const Schedule& schedule)
    : context_(context),
      device_(device),
      kernels_(device.low_rank<T>()),
      ranks_(ranks),
      tour_(tour),
      schedule_(schedule),
      right_(right),
      part_columns_(ceil_div(right.count, ranks.place().size)),
      group_lines_(std::max(tour.shape().largest_rows, part_columns_ * ranks.place().size)),
      work_(device, 3 * group_lines_ * right.width),
      searches_(device, group_lines_),
      gram_(device, right.width * right.width) {
  for (Desk& each : desks_) each = {{device, 1}, {device, gram_.size()}};
  if (schedule.shares_visits) {
    column_gradient_ = Buffer<T>(device, part_columns_ * ranks.place().size * right.width);
  }
  std::array unable{kernels_.steps_whole_lines(right.width) ? 0.0 : 1.0};
  ranks.sum_on_host(unable);
  steps_whole_lines_ = unable[0] == 0 && tour.shape().is_sparse;
}

template <class T>
StepTotals HalfStep<T>::take(const StepPlan& plan) {
  Buffer<StepTotals>& totals = desk(plan.side).totals;
  if (plan.side == Side::rows || !shares_visits(plan)) totals.zero();
  precondition(plan);
  if (plan.side == Side::rows) {
    move_rows(plan);
  } else {
    const Group columns = group_of(plan, nullptr);
    solve(columns);
    share(columns, right_);
  }
  if (plan.method == StepMethod::power) return {};
  const StepTotals own = totals.download()[0];
  std::array sums{own.squared_error, own.gain, own.leftover};
  ranks_.sum_on_host(sums);
  return {sums[0], sums[1], sums[2]};
}

template <class T>
auto HalfStep<T>::group_of(const StepPlan& plan, const Stop<T>* stop) const -> Group {
  const Lines<T> own = stop ? stop->left : right_;
  const auto work = [&](int index) {
    return Lines<T>{work_.data() + index * group_lines_ * own.width, own.count, own.width};
  };
  Descent<T> whole{own,           work(0),        work(1), work(2), searches_.data(),
                   plan.unknowns, plan.relaxation};
  if (stop) return {plan, stop, {}, whole, whole};
  if (schedule_.shares_visits) whole.gradient.data = column_gradient_.data();
  const Place place = ranks_.place();
  return {plan, nullptr, place, whole, whole.slice(place.index * part_columns_, part_columns_)};
}

template <class T>
bool HalfStep<T>::takes_whole_lines(const StepPlan& plan) const {
  const bool are_whole =
      plan.side == Side::rows || (tour_.shape().is_one_resident_shard && ranks_.place().size == 1);
  return are_whole && steps_whole_lines_ && plan.method == StepMethod::iterative &&
         plan.accuracy == PassAccuracy::coarse;
}

template <class T>
bool HalfStep<T>::shares_visits(const StepPlan& plan) const {
  return schedule_.shares_visits && plan.method != StepMethod::power;
}

template <class T>
void HalfStep<T>::precondition(const StepPlan& plan) {
  Desk& own = desk(plan.side);
  if (!plan.keeps_preconditioner) own.has_preconditioner = false;
  if (plan.method == StepMethod::exact || own.has_preconditioner || takes_whole_lines(plan)) return;
  Unknowns per_density = plan.unknowns;
  per_density.ridge /= plan.density;
  per_density.offset_ridge /= plan.density;
  kernels_.invert(gram(opposite(plan.side)).data(), right_.width, per_density,
                  own.preconditioner.data());
  own.has_preconditioner = true;
}

template <class T>
void HalfStep<T>::move_rows(const StepPlan& plan) {
  StepPlan next = plan;
  next.side = Side::columns;
  const Group columns = group_of(next, nullptr);
  const bool adds_matrices = shares_visits(plan) && plan.method == StepMethod::exact;
  if (shares_visits(plan)) {
    desk(Side::columns).totals.zero();
    column_gradient_.zero();
  }
  if (adds_matrices) {
    const auto [matrices, part] = normal_matrices(columns, 0);
    device_.zero(matrices, columns.place.size * part * sizeof(T));
  }
  tour_.pass({.moves_left = true}, [&](const Stop<T>& stop) {
    solve(group_of(plan, &stop));
    if (shares_visits(plan)) add_gradient(columns, stop);
    if (adds_matrices) add_normal_matrices(columns, stop, 0);
  });
}

template <class T>
void HalfStep<T>::solve(const Group& group) {
  const StepPlan& plan = group.plan;
  const Descent<T>& descent = group.part;
  if (takes_whole_lines(plan)) {
    return for_cells(group, [&](const Stop<T>& stop) {
      stop.cells->step_whole_lines(plan.side, pass_of(group, stop).other, descent,
                                   desk(plan.side).totals.data());
    });
  }
  sum_over_cells(group, group.whole.gradient.data, descent.gradient.size(),
                 !group.stop && shares_visits(plan),
                 [&](const Stop<T>& stop) { add_gradient(group, stop); });
  if (plan.unknowns.ridge > 0 || plan.unknowns.offset_ridge > 0)
    kernels_.add_ridge_gradient(descent);

  switch (plan.method) {
    case StepMethod::power:
      kernels_.multiply(descent.gradient, desk(plan.side).preconditioner.data(), descent.direction);
      return kernels_.add_scaled(descent.own, 1 / plan.density, descent.direction);
    case StepMethod::exact:
      return step_exactly(group);
    case StepMethod::iterative:
      return step_iteratively(group);
  }
}

template <class T>
void HalfStep<T>::step_exactly(const Group& group) {
  const std::int64_t lines = group.part.own.count;
  const std::int64_t batch = batch_lines(group);
  for (std::int64_t first = 0; first < lines; first += batch) {
    const auto [matrices, part] = normal_matrices(group, first);
    sum_over_cells(group, matrices, part, first == 0 && !group.stop && shares_visits(group.plan),
                   [&](const Stop<T>& stop) { add_normal_matrices(group, stop, first); });
    kernels_.step_exactly(group.part.slice(first, std::min(batch, lines - first)),
                          matrices + group.place.index * part, desk(group.plan.side).totals.data());
  }
}

template <class T>
void HalfStep<T>::step_iteratively(const Group& group) {
  const Descent<T>& descent = group.part;
  const Desk& own = desk(group.plan.side);
  kernels_.multiply(descent.gradient, own.preconditioner.data(), descent.direction);
  for (int iteration = 0; iteration < group.plan.iterations; ++iteration) {
    if (iteration > 0) kernels_.turn(descent);
    share(group, group.whole.direction);
    sum_over_cells(group, group.whole.product.data, descent.product.size(), false,
                   [&](const Stop<T>& stop) {
                     stop.cells->add_curvature(pass_of(group, stop), group.whole.direction,
                                               group.whole.product);
                   });
    kernels_.advance(descent, iteration == 0);
    kernels_.multiply(descent.gradient, own.preconditioner.data(), descent.product);
  }
  kernels_.conclude(descent, own.totals.data());
}

template <class T>
void HalfStep<T>::add_gradient(const Group& group, const Stop<T>& stop) {
  const StepPlan& plan = group.plan;
  const bool is_zero = plan.method == StepMethod::power && plan.unknowns.constant < 0;
  stop.cells->add_gradient(pass_of(group, stop), is_zero ? Lines<T>{} : group.whole.own,
                           group.whole.gradient, desk(plan.side).totals.data());
}

/// A batch has the same lines of every rank's part.
template <class T>
void HalfStep<T>::add_normal_matrices(const Group& group, const Stop<T>& stop, std::int64_t first) {
  const auto [matrices, part] = normal_matrices(group, first);
  const std::int64_t lines = group.part.own.count;
  for (int rank = 0; rank < group.place.size; ++rank) {
    const std::int64_t line = rank * lines + first;
    const std::int64_t count =
        std::min({batch_lines(group), lines - first, group.whole.own.count - line});
    if (count <= 0) return;
    stop.cells->add_normal_matrices(pass_of(group, stop), line, count, matrices + rank * part);
  }
}

template <class T>
Pass<T> HalfStep<T>::pass_of(const Group& group, const Stop<T>& stop) const {
  const StepPlan& plan = group.plan;
  return {plan.side, plan.side == Side::rows ? right_ : stop.left, plan.unknowns.used,
          plan.accuracy, plan.magnitude};
}

template <class T>
std::int64_t HalfStep<T>::batch_lines(const Group& group) const {
  const std::int64_t matrix_bytes = group.plan.unknowns.used * right_.width * sizeof(T);
  const std::int64_t usual = usual_normal_bytes(device_.is_host(), matrix_bytes);
  const std::int64_t most = schedule_.normal_bytes.value_or(usual);
  // Each batch of columns costs a pass over the shards, so theirs take all that they may.
  const std::int64_t bytes = group.stop ? std::min(usual, most) : most;
  return std::max<std::int64_t>(1, bytes / matrix_bytes / group.place.size);
}

template <class T>
std::pair<T*, std::int64_t> HalfStep<T>::normal_matrices(const Group& group, std::int64_t first) {
  const std::int64_t lines = std::min(batch_lines(group), group.part.own.count - first);
  const std::int64_t part = lines * group.plan.unknowns.used * right_.width;
  Buffer<T>& room = !group.stop && schedule_.shares_visits ? column_matrices_ : normal_matrices_;
  if (room.size() < group.place.size * part) {
    room = {};
    room = Buffer<T>(device_, group.place.size * part);
  }
  return {room.data(), part};
}

/// A row has all its cells in one shard; a column has some in every shard of every rank.
template <class T>
void HalfStep<T>::for_cells(const Group& group, const typename Tour<T>::Visit& visit) {
  const auto unless_stopped = [&](const Stop<T>& stop) {
    check_stop(context_);
    visit(stop);
  };
  return group.stop ? unless_stopped(*group.stop) : tour_.pass({}, unless_stopped);
}

/// Leaves each rank with the sums of its own part. A shared visit may have added the cells.
template <class T>
void HalfStep<T>::sum_over_cells(const Group& group, T* sums, std::int64_t part, bool is_added,
                                 const typename Tour<T>::Visit& add) {
  if (!is_added) {
    device_.zero(sums, group.place.size * part * sizeof(T));
    for_cells(group, add);
  }
  if (!group.stop) ranks_.sum_parts(device_, sums, part);
}

template <class T>
void HalfStep<T>::share(const Group& group, Lines<T> lines) {
  if (!group.stop) ranks_.share_parts(device_, lines.data, group.part.own.size());
}

template <class T>
const Buffer<double>& HalfStep<T>::gram(Side side) {
  gram_.zero();
  if (side == Side::rows) {
    tour_.pass({.reads_cells = false},
               [&](const Stop<T>& stop) { kernels_.add_gram(stop.left, gram_.data()); });
  } else {
    kernels_.add_gram(right_.slice(ranks_.place().index * part_columns_, part_columns_),
                      gram_.data());
  }
  ranks_.sum(device_, gram_.data(), gram_.size());
  return gram_;
}

template <class T>
void HalfStep<T>::transform(Side side, std::span<const double> square) {
  const Buffer<T> on_device(device_, std::vector<T>(square.begin(), square.end()));
  const auto apply = [&](Lines<T> lines) {
    const Lines<T> product{work_.data(), lines.count, lines.width};
    kernels_.multiply(lines, on_device.data(), product);
    device_.zero(lines.data, lines.size() * sizeof(T));
    kernels_.add_scaled(lines, 1, product);
  };
  if (side == Side::columns) return apply(right_);
  tour_.pass({.reads_cells = false, .moves_left = true},
             [&](const Stop<T>& stop) { apply(stop.left); });
}

template <class T>
void HalfStep<T>::keep(Record& record) {
  for (Desk& each : desks_) {
    record.keep(each.has_preconditioner);
    if (each.has_preconditioner)
      record.keep_array(device_, each.preconditioner.data(), gram_.size());
  }
}

template class HalfStep<float>;
template class HalfStep<double>;

}  // namespace gapless

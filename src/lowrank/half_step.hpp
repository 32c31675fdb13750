#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "comm/ranks.hpp"
#include "gapless/context.hpp"
#include "kernels/buffer.hpp"
#include "kernels/low_rank.hpp"
#include "lowrank/record.hpp"
#include "shards/tour.hpp"

namespace gapless {

enum class StepMethod {
  power,  ///< One product, as if holes were spread evenly. Only for the start.
  exact,
  iterative,
};

/// How one factor is to be moved.
struct StepPlan {
  Side side = Side::rows;
  StepMethod method = StepMethod::exact;
  Unknowns unknowns;
  double density = 1;  ///< The share of cells that are known.
  PassAccuracy accuracy = PassAccuracy::full;
  double magnitude = 1;
  double relaxation = 1;
  int iterations = 1;
  bool keeps_preconditioner = false;  ///< That of the last iterative step on this side.
};

/// How steps are laid over passes. It is the same for every rank.
struct Schedule {
  /// A step of the rows also takes the columns' first sums, while each shard is at hand. The next
  /// step must be that of the columns, by the same method and at the same accuracy.
  bool shares_visits = false;
  std::optional<std::int64_t> normal_bytes;  ///< The most that a batch of normal matrices takes.
};

/// A CPU wants a batch of normal matrices that stays in its cache, and a GPU one that fills it.
constexpr std::int64_t usual_normal_bytes(bool is_host, std::int64_t matrix_bytes) {
  return std::max<std::int64_t>(is_host ? 16 << 20 : 256 << 20, 64 * matrix_bytes);
}

/// Moves one factor toward its least-squares value with the other one held. A row is solved by the
/// rank that visits its shard. Every rank has all of the right factor, and solves an equal part of
/// the columns.
template <class T>
class HalfStep {
 public:
  /// Zero lines follow `right`, up to a multiple of the number of ranks.
  HalfStep(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour, Lines<T> right,
           const Schedule& schedule);

  StepTotals take(const StepPlan& plan);

  /// Whether every rank can solve a sparse line in one visit to its cells.
  [[nodiscard]] bool steps_whole_lines() const { return steps_whole_lines_; }
  /// The Gram matrix of a factor over all ranks. It lasts until the next call of anything here.
  const Buffer<double>& gram(Side side);
  /// Multiplies a factor by a square matrix in host memory.
  void transform(Side side, std::span<const double> square);

  void keep(Record& record);

 private:
  /// What is kept for each side.
  struct Desk {
    Buffer<StepTotals> totals;
    Buffer<T> preconditioner;
    bool has_preconditioner = false;
  };

  /// Lines that are solved for together: the rows of one shard, or else all columns.
  struct Group {
    const StepPlan& plan;
    const Stop<T>* stop;
    Place place;       ///< Among the ranks that share the lines.
    Descent<T> whole;  ///< Without the padding that gives each rank an equal part.
    Descent<T> part;
  };

  [[nodiscard]] Desk& desk(Side side) { return desks_[side == Side::rows ? 0 : 1]; }
  [[nodiscard]] Group group_of(const StepPlan& plan, const Stop<T>* stop) const;
  [[nodiscard]] bool takes_whole_lines(const StepPlan& plan) const;
  [[nodiscard]] bool shares_visits(const StepPlan& plan) const;
  void precondition(const StepPlan& plan);
  void move_rows(const StepPlan& plan);
  void solve(const Group& group);
  void step_exactly(const Group& group);
  void step_iteratively(const Group& group);

  void add_gradient(const Group& group, const Stop<T>& stop);
  void add_normal_matrices(const Group& group, const Stop<T>& stop, std::int64_t first);
  [[nodiscard]] Pass<T> pass_of(const Group& group, const Stop<T>& stop) const;
  [[nodiscard]] std::int64_t batch_lines(const Group& group) const;
  /// Room for the batch from `first`, and the numbers that each rank has of it.
  std::pair<T*, std::int64_t> normal_matrices(const Group& group, std::int64_t first);
  void for_cells(const Group& group, const typename Tour<T>::Visit& visit);
  void sum_over_cells(const Group& group, T* sums, std::int64_t part, bool is_added,
                      const typename Tour<T>::Visit& add);
  void share(const Group& group, Lines<T> lines);

  const Context& context_;
  Device& device_;
  LowRankKernels<T>& kernels_;
  Ranks& ranks_;
  Tour<T>& tour_;
  Schedule schedule_;
  Lines<T> right_;
  std::int64_t part_columns_;
  std::int64_t group_lines_;
  bool steps_whole_lines_ = false;
  Buffer<T> work_;
  Buffer<LineSearch> searches_;
  Buffer<double> gram_;
  std::array<Desk, 2> desks_;
  Buffer<T> normal_matrices_;
  /// Where visits are shared, the columns' sums must outlast the steps of the rows.
  Buffer<T> column_gradient_;
  Buffer<T> column_matrices_;
};

}  // namespace gapless

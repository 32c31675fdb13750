#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "comm/ranks.hpp"
#include "gapless/context.hpp"
#include "kernels/buffer.hpp"
#include "kernels/low_rank.hpp"
#include "shards/shards.hpp"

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

/// Moves one factor toward its least-squares value with the other one held. A rank has the lines
/// of the left factor for its own rows, and all of the right factor.
template <class T>
class HalfStep {
 public:
  HalfStep(const Context& context, Device& device, Ranks& ranks, const Shards<T>& shards,
           Lines<T> left, Lines<T> right);

  StepTotals take(const StepPlan& plan);

  /// The Gram matrix of a factor over all ranks. It lasts until the next call of anything here.
  const Buffer<double>& gram(Side side);
  /// Multiplies a factor by a square matrix in host memory.
  void transform(Side side, std::span<const double> square);

 private:
  /// Lines that are solved for together, and the shards that hold their cells.
  struct Group {
    const StepPlan& plan;
    std::span<const Shard<T>> shards;
    Descent<T> descent;
  };

  [[nodiscard]] bool takes_whole_lines(const StepPlan& plan) const;
  [[nodiscard]] T* preconditioner(Side side) const;
  void solve(const StepPlan& plan, std::span<const Shard<T>> shards, Lines<T> own);
  void step_exactly(const Group& group);
  void step_iteratively(const Group& group);
  template <class Add>
  void sum_over_cells(const Group& group, T* sums, std::int64_t count, Add add);

  const Context& context_;
  Device& device_;
  LowRankKernels<T>& kernels_;
  Ranks& ranks_;
  const Shards<T>& shards_;
  Lines<T> left_;
  Lines<T> right_;
  std::int64_t group_lines_;
  Buffer<T> work_;
  Buffer<LineSearch> searches_;
  Buffer<double> gram_;
  std::array<Buffer<T>, 2> preconditioners_;
  std::array<bool, 2> has_preconditioners_{};
  Buffer<T> normal_matrices_;
  Buffer<StepTotals> totals_;
};

}  // namespace gapless

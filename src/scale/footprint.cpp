#include "scale/footprint.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "lowrank/course.hpp"
#include "lowrank/factor_pair.hpp"
#include "shards/load_shards.hpp"

namespace gapless {

Footprint::Footprint(const RowShape& shape, const AlsSettings& settings, const Room& room,
                     int value_bytes)
    : shape_(shape),
      ranks_(room.ranks),
      is_alone_(room.ranks * room.processes == 1),
      is_on_host_(room.gpu_bytes.empty()),
      descends_(settings.step == AlsStep::stochastic),
      value_(value_bytes),
      used_(std::max(1, places_for(settings))),
      width_(width_for(settings)),
      line_(width_ * value_),
      columns_(round_up(shape.columns, std::int64_t{room.ranks} * room.processes)) {}

std::int64_t Footprint::packed(std::int64_t rows, std::int64_t values) const {
  return values * value_ + (shape_.is_sparse ? 4 * values + 8 * rows : 0);
}

std::int64_t Footprint::all_values() const {
  return shape_.is_sparse ? shape_.known : shape_.rows * shape_.columns;
}

std::int64_t Footprint::shard(const MemoryPlan& plan) const {
  return packed(plan.shard_rows, plan.shard_values) + 2 * Spool::block;
}

std::int64_t Footprint::open_shard(const MemoryPlan& plan) const {
  const std::int64_t rows = plan.shard_rows;
  if (shape_.is_sparse) return packed(columns_ + 1, plan.shard_values);  // The same by columns.
  if (is_on_host_) return 0;
  const std::int64_t lines = std::max(rows, columns_);
  const std::int64_t halves = 2 * round_up(rows, 128) * round_up(columns_, 128);
  const std::int64_t panel_rows = std::max(rows / 8, ceil_div(1 << 22, columns_)) + 128;
  return halves + std::min(rows, panel_rows) * (columns_ + 4) * value_ +
         2 * (round_up(rows, 64) + round_up(lines, 64)) * width_;
}

std::int64_t Footprint::descent(const MemoryPlan& plan) const {
  if (!descends_) return 0;
  // Three states of some lines in each of two courses, a sample, and their record in doubles.
  const std::int64_t lines = std::min(Course<float>::enough_lines, std::max(shape_.rows, columns_));
  const std::int64_t watched = lines * (7 * line_ + 3 * 32 * used_);
  return watched + plan.shard_values * (is_on_host_ ? 8 : 1 + line_ / 256);
}

std::int64_t Footprint::scratch(const MemoryPlan& plan) const {
  const std::int64_t lines = std::max(plan.shard_rows, columns_);
  const std::int64_t values = plan.shard_values;
  const std::int64_t sorting = shape_.is_sparse ? values * (value_ + 1) + 24 * lines : 0;
  if (is_on_host_) {
    const std::int64_t partial_sums = std::min<std::int64_t>(64 * 384, values / 96);
    return shape_.is_sparse ? sorting : (columns_ + 96 + partial_sums) * line_;
  }
  // A GPU cuts a product into segments, each with sums of its own, until it is full.
  const std::int64_t segments = std::max<std::int64_t>(shape_.is_sparse ? 1 : 32, lines / 64);
  const std::int64_t least_sort =
      shape_.is_sparse ? 40 * std::min<std::int64_t>(values, 1 << 18) : 0;
  return lines * line_ + std::min<std::int64_t>(segments * lines * line_, 64 << 20) + sorting +
         least_sort;
}

std::int64_t Footprint::solver(const MemoryPlan& plan) const {
  const std::int64_t lines = std::max(plan.shard_rows, columns_);
  const std::int64_t factors = 2 * right_factor() + lines * (3 * line_ + sizeof(LineSearch));
  const std::int64_t squares = 8 * width_ * width_ * (is_on_host_ ? 64 : 40);
  const std::int64_t matrices = std::min(plan.normal_bytes, plan.shard_rows * normal_matrix()) +
                                std::min(plan.normal_bytes, column_matrices());
  return factors + squares + matrices + scratch(plan) + descent(plan);
}

std::int64_t Footprint::resident(const MemoryPlan& plan, double share) const {
  const auto part = [&](std::int64_t whole) {
    return static_cast<std::int64_t>(std::ceil(share * static_cast<double>(whole)));
  };
  // Shares are of cells, so any one of them may have nearly all the rows of a sparse matrix.
  const std::int64_t rows =
      shape_.is_sparse ? shape_.rows : std::min(shape_.rows, part(shape_.rows) + 1);
  const std::int64_t values = std::min(all_values(), part(all_values()) + shape_.columns);
  if (shape_.is_sparse) {
    const std::int64_t shards = ceil_div(rows, plan.shard_rows) + values / plan.shard_values + 1;
    return 2 * packed(0, values) + rows * (line_ + 8) + shards * (8 * columns_ + 2 * Spool::block);
  }
  MemoryPlan own = plan;
  own.shard_rows = std::clamp<std::int64_t>(rows, 1, plan.shard_rows);
  return packed(rows, values) + rows * line_ + ceil_div(rows, own.shard_rows) * open_shard(own);
}

std::int64_t Footprint::streamed(const MemoryPlan& plan) const {
  const std::int64_t slot = shard(plan) + plan.shard_rows * line_;
  return open_shard(plan) + (is_on_host_ ? 0 : plan.slots * slot);
}

std::int64_t Footprint::host(const MemoryPlan& plan) const {
  const bool is_resident = plan.residence == Residence::device;
  const bool is_shelved = plan.residence == Residence::host && !plan.rereads_source;
  std::int64_t of_rank = 4 * piece_bytes;
  if (!is_on_host_ && !is_alone_) {
    of_rank += std::max(right_factor(), std::min(plan.normal_bytes, column_matrices()));
  }
  if (is_resident && !is_on_host_) {
    const std::int64_t row = packed(1, shape_.columns);
    of_rank += shape_.is_sparse ? 2 * shard(plan) : std::min(shard(plan), upload_bytes + row);
  }
  if (!is_resident && !is_shelved) of_rank += plan.slots * shard(plan);
  if (!is_resident && plan.spools_left) of_rank += plan.slots * plan.shard_rows * line_;
  return ranks_ * of_rank + 2 * right_factor() + (plan.spools_left ? 0 : left_factor()) +
         (is_shelved ? plan.cell_bytes : 0);
}

}  // namespace gapless

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "comm/world.hpp"
#include "complete/resident.hpp"
#include "gapless/fill.hpp"
#include "shards/row_source.hpp"
#include "table/cell_store.hpp"

namespace gapless {

/// A fill that may exceed one device's memory, as one of its processes sees it.
struct LargeJob {
  Context context;
  const FillOptions& options;
  const Table& table;  ///< For its labels, its times and its kind of matrix, which may be hollow.
  const CellStore& cells;
  Origin origin = Origin::memory;
  bool is_turned = false;  ///< Fills will be asked for by columns.
  World& world;
  std::int64_t host_bytes = 0;  ///< What is left of the host's memory.
  /// What samples, bands and tiles are sized by. It follows the cap, and not what happens to be
  /// free, so that the answer does not either.
  std::int64_t sizing_bytes = 0;
  std::optional<std::span<const Cell>> wanted;  ///< Absent if all holes are.
  bool wants_model = true;
  mutable std::optional<Plan> told_plan;

  /// Passes `plan` on to the caller of the first process, unless it was the last one told.
  void tell(const Plan& plan) const;
  [[nodiscard]] TableSize size() const;
  /// The devices of all processes.
  [[nodiscard]] int ranks() const;
  /// Whether one model is fitted by stochastic descent, which ranks cannot share.
  [[nodiscard]] bool descends() const { return options.method == Method::sgd && ranks() == 1; }
  /// The number of values in a band of rows that one thread reads.
  [[nodiscard]] std::int64_t band_values() const;
  /// Those in a band that all threads fill and write.
  [[nodiscard]] std::int64_t output_values() const;
  /// One of `count` ranges of rows with about equally many values.
  [[nodiscard]] RowRange share(int index, int count) const;
  [[nodiscard]] RowRange share_of(int process) const { return share(process, world.place().size); }
  [[nodiscard]] RowRange own_rows() const { return share_of(world.place().index); }
  [[nodiscard]] std::vector<RowRange> bands_of(RowRange rows) const;
  /// `values` with the times of `rows`, and no labels.
  [[nodiscard]] Table with_times(Matrix values, RowRange rows) const;

  /// Reads `bands` on several threads, and calls `task(context, band, its cells)` there. The
  /// function that it returns, if any, is called in order on the caller's thread.
  using Collect = std::function<void()>;
  void for_bands(std::string_view stage, std::span<const RowRange> bands,
                 const std::function<Collect(const Context&, RowRange, const Table&)>& task) const;
};

/// Only the first process has more than a summary.
struct LargeFill {
  FillSummary summary;
  std::optional<Model> model;
  std::unique_ptr<Fills> fills;  ///< Unless cells were wanted.
  std::vector<Answer> answers;
};

/// Collective.
std::int64_t sizing_bytes(const Context& context, World& world);

/// Whether the options ask for one low-rank model of the whole table.
bool is_one_model(const LargeJob& job);

/// Whether the job needs more than `fill_resident` can do.
bool is_large(const LargeJob& job);

/// Collective. The fills refer to `job`.
LargeFill fill_large(const LargeJob& job);

/// Sets the shape, and the holes that are left beside those filled.
void count_whole(const LargeJob& job, FillSummary& summary);

}  // namespace gapless

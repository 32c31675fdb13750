#pragma once

#include <algorithm>
#include <cstdint>

#include "io/input.hpp"
#include "scale/budget.hpp"

namespace gapless {

enum class Holding { always, where_it_fits, never };

/// The memory that a reader may take, and whether it may leave the cells on disk.
struct Allowance {
  /// About what a label takes while it is read, with its time and its place in the file.
  static constexpr std::int64_t label_bytes = 128;

  std::int64_t bytes = 0;
  Holding holding = Holding::always;

  /// Whether to hold cells that take `cell_bytes`, beside `index_bytes` that are held either way.
  /// Throws if neither way fits. Where there is a choice, half is left for the fill.
  [[nodiscard]] bool holds(const Input& input, std::int64_t cell_bytes,
                           std::int64_t index_bytes = 0) const {
    if (holding == Holding::always) {
      require_memory(
          input.name() + ": holding this table, which only `fill` without --report can avoid,",
          cell_bytes + index_bytes, bytes);
      return true;
    }
    require_index(input, index_bytes);
    return holding == Holding::where_it_fits && cell_bytes + index_bytes <= bytes / 2;
  }

  void require_index(const Input& input, std::int64_t index_bytes) const {
    require_memory(input.name() + ": the index of its lines and labels", index_bytes, bytes);
  }

  /// For one of a few buffers.
  [[nodiscard]] std::int64_t buffer_bytes() const {
    return std::clamp<std::int64_t>(bytes / 4, 1 << 18, 1 << 29);
  }
};

}  // namespace gapless

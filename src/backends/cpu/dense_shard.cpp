// A pass over dense cells, fused tile by tile: estimate a tile, turn it into weights against the
// values and their mask, and multiply it by the other factor while it is still in the first-level
// cache. The matrix is read once, and no residual matrix is ever stored.
#include <numeric>

#include "backends/cpu/shards.hpp"

namespace gapless {
namespace {

struct Range {
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  [[nodiscard]] Range part(std::int64_t first, std::int64_t count) const {
    return {first, std::min(end, first + count)};
  }
};

template <class T>
class DenseShard final : public CpuShard<T, DenseCells<T>> {
 public:
  DenseShard(const Engine& engine, const DenseCells<T>& given, DenseScratch<T>& scratch)
      : CpuShard<T, DenseCells<T>>(engine, given), scratch_(scratch) {}

  void add_survey(Survey* survey) override {
    this->add_survey_of(cells().values, cells().rows * cells().columns, survey);
  }

 private:
  static constexpr std::int64_t strip_rows = 8;
  static constexpr std::int64_t tile_rows = 48;
  static constexpr std::int64_t tile_columns = 384 / sizeof(T);

  struct Operands {
    Pass<T> pass;
    Lines<T> left;
    const T* right_panels;
    int depth;  ///< Of the estimates: 0 where the own factor counts as zero.
    bool is_residual;
  };

  [[nodiscard]] const DenseCells<T>& cells() const { return this->cells_; }

  // A task takes a block of own lines. Where those are few, the other side is cut into segments
  // too, each with partial sums of its own.
  double add_weighted(const Pass<T>& pass, Lines<T> own, Lines<T> sums, bool is_residual) override {
    constexpr std::int64_t wanted_tasks = 64;
    const bool by_row = pass.side == Side::rows;
    const int depth = own.data ? pass.used : 0;
    const Operands operands{pass, by_row ? own : pass.other,
                            transpose_in_panels(by_row ? pass.other : own, depth), depth,
                            is_residual};
    const std::int64_t block = by_row ? tile_rows : 4 * tile_columns;
    const std::int64_t blocks = ceil_div(sums.count, block);
    const std::int64_t segment =
        round_up(ceil_div(pass.other.count, ceil_div(wanted_tasks, blocks)), 2 * tile_columns);
    const std::int64_t segments = ceil_div(pass.other.count, segment);
    T* const partials = scratch_.partials.reserve((segments - 1) * sums.size());

    const auto squares = this->engine_.map_ranges(blocks * segments, 1, [&](auto task, auto) {
      const Range lines = Range{0, sums.count}.part(task % blocks * block, block);
      const Range across = Range{0, pass.other.count}.part(task / blocks * segment, segment);
      Lines<T> target = sums;
      if (task >= blocks) {
        target.data = partials + (task / blocks - 1) * sums.size();
        std::fill(target[lines.begin], target[lines.end], T{0});
      }
      return add_region(operands, by_row ? lines : across, by_row ? across : lines, target);
    });
    add_partials(partials, segments - 1, sums);
    return std::accumulate(squares.begin(), squares.end(), 0.0);
  }

  void add_partials(const T* partials, std::int64_t count, Lines<T> sums) const {
    if (count == 0) return;
    parallel_ranges(this->engine_.threads, sums.size(), 1 << 12, [&](auto begin, auto end) {
      for (std::int64_t part = 0; part < count; ++part) {
        const T* partial = partials + part * sums.size();
#pragma omp simd
        for (std::int64_t index = begin; index < end; ++index) sums.data[index] += partial[index];
      }
    });
  }

  /// Lays the right factor out as one `depth` by `tile_columns` panel for each tile.
  const T* transpose_in_panels(Lines<T> right, int depth) {
    T* const panels = scratch_.panels.reserve(round_up(cells().columns, tile_columns) * depth);
    if (depth == 0) return panels;
    parallel_ranges(this->engine_.threads, right.count, tile_columns, [&](auto begin, auto end) {
      for (int place = 0; place < depth; ++place) {
        T* row = panels + begin * depth + place * tile_columns;
        for (std::int64_t line = begin; line < end; ++line) row[line - begin] = right[line][place];
        std::fill(row + (end - begin), row + tile_columns, T{0});
      }
    });
    return panels;
  }

  double add_region(const Operands& operands, Range rows, Range columns, Lines<T> sums) const {
    alignas(64) T tile[tile_rows * tile_columns];
    const Lines<T>& other = operands.pass.other;
    const int width = sums.width;
    double squares = 0;
    for (std::int64_t top = rows.begin; top < rows.end; top += tile_rows) {
      const Range down = rows.part(top, tile_rows);
      for (std::int64_t left = columns.begin; left < columns.end; left += tile_columns) {
        const Range along = columns.part(left, tile_columns);
        const std::int64_t next_tile = along.end < columns.end
                                           ? tile_columns
                                           : tile_rows * cells().columns + columns.begin - left;
        squares += weigh_tile(operands, down, along, next_tile, tile);
        this->routines().multiply(
            operands.pass.side == Side::rows
                ? Product<T>{down.size(), width, along.size(), tile, tile_columns, 1, other[left],
                             width, sums[top], width, Update::add}
                : Product<T>{along.size(), width, down.size(), tile, 1, tile_columns, other[top],
                             width, sums[left], width, Update::add});
      }
    }
    return squares;
  }

  // Strips spread the prefetches of the next tile between the products of this one.
  double weigh_tile(const Operands& operands, Range rows, Range columns, std::int64_t next_tile,
                    T* tile) const {
    const int depth = operands.depth;
    double squares = 0;
    for (std::int64_t top = rows.begin; top < rows.end; top += strip_rows) {
      const std::int64_t height = rows.part(top, strip_rows).size();
      T* strip = tile + (top - rows.begin) * tile_columns;
      if (depth == 0) {
        std::fill_n(strip, height * tile_columns, T{0});
      } else {
        this->routines().multiply({height, round_up(columns.size(), width_unit), depth,
                                   operands.left[top], operands.left.width, 1,
                                   operands.right_panels + columns.begin * depth, tile_columns,
                                   strip, tile_columns, Update::assign});
      }
      squares += this->routines().weigh(
          {height, columns.size(), cells().values + top * cells().columns + columns.begin,
           cells().columns, strip, tile_columns, operands.is_residual, next_tile});
    }
    return squares;
  }

  DenseScratch<T>& scratch_;
};

}  // namespace

template <class T>
std::unique_ptr<ShardKernels<T>> open_cpu_shard(const Engine& engine, const DenseCells<T>& cells,
                                                DenseScratch<T>& scratch) {
  return std::make_unique<DenseShard<T>>(engine, cells, scratch);
}

template std::unique_ptr<ShardKernels<float>> open_cpu_shard(const Engine&,
                                                             const DenseCells<float>&,
                                                             DenseScratch<float>&);
template std::unique_ptr<ShardKernels<double>> open_cpu_shard(const Engine&,
                                                              const DenseCells<double>&,
                                                              DenseScratch<double>&);

}  // namespace gapless

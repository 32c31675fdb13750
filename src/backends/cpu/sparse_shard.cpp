// Tasks take equal numbers of cells, so that a heavy line is shared out like any other work.
#include <functional>

#include "backends/cpu/shards.hpp"
#include "backends/reference/runs.hpp"

namespace gapless {
namespace {

template <class T>
class SparseShard final : public CpuShard<T, SparseCells<T>> {
 public:
  using CpuShard<T, SparseCells<T>>::CpuShard;

  void add_survey(Survey* survey) override {
    const CompressedLines<T>& rows = this->cells_.by_row;
    this->add_survey_of(rows.values + rows.first_entry, rows.known, survey);
  }

 private:
  /// What a task found for the line that an earlier task began.
  struct Part {
    std::int64_t line = 0;
    std::vector<T> sum;
    double squares = 0;  ///< Of the whole task.
  };

  double add_weighted(const Pass<T>& pass, Lines<T> own, Lines<T> sums, bool is_residual) override {
    const CompressedLines<T>& lines = this->cells_.along(pass.side);
    const auto add_range = [&](std::int64_t begin, std::int64_t end) {
      Part part;
      for_runs(lines, begin, end, [&](std::int64_t line, std::int64_t first, std::int64_t count) {
        const bool is_begun = first > lines.starts[line];
        if (is_begun) part = {line, std::vector<T>(sums.width)};
        part.squares += this->routines().sparse->add_weighted(
            {count, lines.indices + first, is_residual ? lines.values + first : nullptr,
             own.data ? own[line] : nullptr, pass.other.data, sums.width},
            is_begun ? part.sum.data() : sums[line]);
      });
      return part;
    };
    double squares = 0;
    const std::int64_t grain = lines_per_task(lines.known, 4096);
    for (const Part& part : this->engine_.map_ranges(lines.known, grain, add_range)) {
      squares += part.squares;
      std::transform(part.sum.begin(), part.sum.end(), sums[part.line], sums[part.line],
                     std::plus{});
    }
    return squares;
  }
};

}  // namespace

template <class T>
std::unique_ptr<ShardKernels<T>> open_cpu_shard(const Engine& engine, const SparseCells<T>& cells) {
  return std::make_unique<SparseShard<T>>(engine, cells);
}

template std::unique_ptr<ShardKernels<float>> open_cpu_shard(const Engine&,
                                                             const SparseCells<float>&);
template std::unique_ptr<ShardKernels<double>> open_cpu_shard(const Engine&,
                                                              const SparseCells<double>&);

}  // namespace gapless

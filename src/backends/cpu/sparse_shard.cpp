#include <numeric>

#include "backends/cpu/shards.hpp"

namespace gapless {
namespace {

template <class T>
class SparseShard final : public CpuShard<T, SparseCells<T>> {
 public:
  using CpuShard<T, SparseCells<T>>::CpuShard;

  void add_survey(Survey* survey) override {
    this->add_survey_of(this->cells_.by_row.values, this->cells_.known, survey);
  }

 private:
  double add_weighted(const Pass<T>& pass, Lines<T> own, Lines<T> sums, bool is_residual) override {
    const CompressedLines<T>& lines = this->cells_.along(pass.side);
    const auto add_range = [&](std::int64_t begin, std::int64_t end) {
      double squares = 0;
      for (std::int64_t line = begin; line < end; ++line) {
        const std::int64_t start = lines.starts[line];
        squares += this->routines().add_weighted(
            {lines.starts[line + 1] - start, lines.indices + start,
             is_residual ? lines.values + start : nullptr, own.data ? own[line] : nullptr,
             pass.other.data, sums.width},
            sums[line]);
      }
      return squares;
    };
    const auto parts =
        this->engine_.map_ranges(lines.count, lines_per_task(lines.count, 8), add_range);
    return std::accumulate(parts.begin(), parts.end(), 0.0);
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

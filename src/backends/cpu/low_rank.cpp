// Factor kernels on the CPU. Products and factorisations use the vector routines. What costs a
// few operations a number is the reference's own code, run on slices in parallel.
#include "backends/cpu/low_rank.hpp"

#include <algorithm>

#include "backends/cpu/sgd.hpp"
#include "backends/cpu/shards.hpp"
#include "backends/reference/counting_sort.hpp"
#include "backends/reference/reference.hpp"

namespace gapless {
namespace {

/// Adds ridge and damping to an upper triangle, and cuts off the place that is not free.
template <class T>
void regularise(T* matrix, int width, const Unknowns& unknowns, double diagonal_share) {
  for (int place = 0; place < unknowns.used; ++place) {
    T& diagonal = matrix[place * width + place];
    diagonal =
        unknowns.is_free(place) ? diagonal * (1 + diagonal_share) + unknowns.ridge_at(place) : 0;
  }
}

template <class T>
class CpuLowRank final : public ReferenceLowRank<T> {
  using Plain = ReferenceLowRank<T>;

 public:
  explicit CpuLowRank(const Engine& engine) : engine_(engine) {}

  std::unique_ptr<ShardKernels<T>> open(const DenseCells<T>& cells) override {
    return open_cpu_shard(engine_, cells, dense_scratch_);
  }

  std::unique_ptr<ShardKernels<T>> open(const SparseCells<T>& cells) override {
    return open_cpu_shard(engine_, cells);
  }

  std::unique_ptr<SgdKernel<T>> open_sgd(const CompressedLines<T>& rows,
                                         std::int64_t columns) override {
    return open_cpu_sgd(engine_, rows, columns);
  }

  void sort_into_lines(const Triplets<T>& entries, const LineStore<T>& store) override {
    counting_sort(engine_.threads, entries, store);
  }

  void transpose(const CompressedLines<T>& lines, const LineStore<T>& store) override {
    counting_sort(engine_.threads, lines, store);
  }

  void add_gram(Lines<T> lines, double* gram) override {
    constexpr std::int64_t run = 256;  // Short enough to sum in single precision.
    const int width = lines.width;
    const std::int64_t grain = round_up(ceil_div(lines.count, 32), run);
    const auto parts = engine_.map_ranges(lines.count, grain, [&](auto begin, auto end) {
      std::vector<double> part(width * width);
      std::vector<T> run_gram(part.size());
      for (std::int64_t first = begin; first < end; first += run) {
        routines().multiply({width, width, std::min(run, end - first), lines[first], 1, width,
                             lines[first], width, run_gram.data(), width, Update::assign});
        std::ranges::transform(part, run_gram, part.begin(), std::plus{});
      }
      return part;
    });
    for (const auto& part : parts)
      std::transform(part.begin(), part.end(), gram, gram, std::plus{});
  }

  void multiply(Lines<T> lines, const T* square, Lines<T> product) override {
    const int width = lines.width;
    parallel_ranges(engine_.threads, lines.count, 128, [&](auto begin, auto end) {
      routines().multiply({end - begin, width, width, lines[begin], width, 1, square, width,
                           product[begin], width, Update::assign});
    });
  }

  void invert(const double* gram, int width, const Unknowns& unknowns, T* inverse) override {
    const Routines<double>& precise = engine_.routines<double>();
    std::vector<double> matrix(gram, gram + width * width);
    regularise(matrix.data(), width, unknowns, damping<T>);
    precise.factorise(matrix.data(), unknowns.used, width);
    parallel_ranges(engine_.threads, width, 32, [&](auto begin, auto end) {
      for (std::int64_t place = begin; place < end; ++place) {
        std::vector<double> column(width);
        column[place] = 1;
        precise.substitute(matrix.data(), unknowns.used, width, column.data());
        std::ranges::copy(column, inverse + place * width);
      }
    });
  }

  void step_exactly(const Descent<T>& descent, T* matrices, StepTotals* totals) override {
    const int used = descent.unknowns.used;
    const int width = descent.own.width;
    add_over_slices(descent, totals, 16, [&](const Descent<T>& slice, StepTotals* part) {
      T* matrix = matrices + (slice.own.data - descent.own.data) * used;
      for (std::int64_t line = 0; line < slice.own.count; ++line, matrix += used * width) {
        regularise(matrix, width, slice.unknowns, damping<T>);
        routines().factorise(matrix, used, width);
        std::copy_n(slice.gradient[line], width, slice.direction[line]);
        routines().substitute(matrix, used, width, slice.direction[line]);
        part->gain += dot(slice.gradient[line], slice.direction[line], used);
      }
      Plain::add_scaled(slice.own, slice.relaxation, slice.direction);
    });
  }

  void add_ridge_gradient(const Descent<T>& descent) override {
    for_slices(descent, [&](const Descent<T>& slice) { Plain::add_ridge_gradient(slice); });
  }

  void advance(const Descent<T>& descent, bool is_first) override {
    for_slices(descent, [&](const Descent<T>& slice) { Plain::advance(slice, is_first); });
  }

  void turn(const Descent<T>& descent) override {
    for_slices(descent, [&](const Descent<T>& slice) { Plain::turn(slice); });
  }

  void conclude(const Descent<T>& descent, StepTotals* totals) override {
    add_over_slices(descent, totals, cheap_lines, [&](const Descent<T>& slice, StepTotals* part) {
      Plain::conclude(slice, part);
    });
  }

 private:
  static constexpr std::int64_t cheap_lines = 128;

  [[nodiscard]] const Routines<T>& routines() const { return engine_.routines<T>(); }

  template <class Task>
  void for_slices(const Descent<T>& descent, Task task) const {
    const std::int64_t count = descent.own.count;
    parallel_ranges(engine_.threads, count, lines_per_task(count, cheap_lines),
                    [&](auto begin, auto end) { task(descent.slice(begin, end - begin)); });
  }

  template <class Task>
  void add_over_slices(const Descent<T>& descent, StepTotals* totals, std::int64_t least_lines,
                       Task task) const {
    const std::int64_t count = descent.own.count;
    const auto parts =
        engine_.map_ranges(count, lines_per_task(count, least_lines), [&](auto begin, auto end) {
          StepTotals part;
          task(descent.slice(begin, end - begin), &part);
          return part;
        });
    for (const StepTotals& part : parts) {
      totals->gain += part.gain;
      totals->leftover += part.leftover;
    }
  }

  Engine engine_;
  DenseScratch<T> dense_scratch_;
};

}  // namespace

template <class T>
std::unique_ptr<LowRankKernels<T>> make_cpu_low_rank(const Engine& engine) {
  return std::make_unique<CpuLowRank<T>>(engine);
}

template std::unique_ptr<LowRankKernels<float>> make_cpu_low_rank(const Engine&);
template std::unique_ptr<LowRankKernels<double>> make_cpu_low_rank(const Engine&);

}  // namespace gapless

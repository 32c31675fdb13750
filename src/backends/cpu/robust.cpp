#include "backends/cpu/robust.hpp"

#include "backends/cpu/robust_routines.hpp"
#include "backends/reference/robust.hpp"

namespace gapless {
namespace {

/// A pass is summed in pieces of this many rows, whether they run side by side or in turn.
constexpr std::int64_t piece_rows = 4096;

template <class T>
class PieceCrew : public robust::LoneCrew {
 public:
  /// `poll` is empty within a parallel task.
  PieceCrew(const RobustRoutinesFor<T>& routines, int threads, const RobustBatch<T>& batch,
            std::int64_t index, std::function<void()> poll)
      : routines_(routines),
        threads_(threads),
        pass_{batch.basis, nullptr, batch.values + index * batch.basis.length,
              batch.clean + index * batch.basis.length},
        pieces_(ceil_div(batch.basis.length, piece_rows)),
        parts_(pieces_ * robust::most_totals),
        poll_(std::move(poll)) {}

  template <class Rule>
  void pass(const Rule& rule, const T* coefficients, double* totals) {
    if (poll_) poll_();
    pass_.coefficients = coefficients;
    const auto routine = std::get<PassRoutine<T, Rule>>(routines_.passes);
    parallel_for(threads_, pieces_, [&](std::int64_t piece) {
      routine(pass_, rule, piece * piece_rows,
              std::min((piece + 1) * piece_rows, pass_.basis.length),
              &parts_[piece * robust::most_totals]);
    });
    const int count = Rule::terms + Rule::weights * pass_.basis.count;
    std::fill_n(totals, count, 0);
    for (std::int64_t piece = 0; piece < pieces_; ++piece) {
      for (int index = 0; index < count; ++index) {
        totals[index] += parts_[piece * robust::most_totals + index];
      }
    }
  }

 private:
  const RobustRoutinesFor<T>& routines_;
  int threads_;
  VectorPass<T> pass_;
  std::int64_t pieces_;
  std::vector<double> parts_;
  std::function<void()> poll_;
};

template <class T>
class CpuRobust final : public RobustKernelsFor<T> {
 public:
  CpuRobust(const Engine& engine, const RobustRoutinesFor<T>& routines)
      : engine_(engine), routines_(routines) {}

  std::vector<double> gram(const Columns<const T>& columns) override {
    const int count = columns.count;
    const auto parts =
        engine_.map_ranges(columns.length, grain_of(columns), [&](auto begin, auto end) {
          std::vector<double> part(count * count);
          routines_.gram(columns, begin, end, part.data());
          return part;
        });
    std::vector<double> products(count * count);
    for (const std::vector<double>& part : parts) {
      for (int left = 0; left < count; ++left) {
        for (int right = left; right < count; ++right) {
          products[left * count + right] += part[left * count + right];
          products[right * count + left] = products[left * count + right];
        }
      }
    }
    return products;
  }

  void combine(const Columns<const T>& from, std::span<const double> weights,
               const Columns<T>& to) override {
    parallel_ranges(engine_.threads, from.length, grain_of(from), [&](auto begin, auto end) {
      routines_.combine(from, weights.data(), to, begin, end);
    });
  }

  void separate(const RobustBatch<T>& batch, const std::function<void()>& poll) override {
    const std::int64_t pieces = ceil_div(batch.basis.length, piece_rows);
    if (pieces > std::min<std::int64_t>(batch.count, 4 * engine_.threads)) {
      for (std::int64_t index = 0; index < batch.count; ++index) {
        PieceCrew<T> crew(routines_, engine_.threads, batch, index, poll);
        separate_on_host(crew, batch, index);
      }
      return;
    }
    const std::int64_t wave = engine_.threads * ceil_div(64, pieces);
    for (std::int64_t first = 0; first < batch.count; first += wave) {
      poll();
      parallel_for(engine_.threads, std::min(wave, batch.count - first), [&](std::int64_t member) {
        PieceCrew<T> crew(routines_, 1, batch, first + member, {});
        separate_on_host(crew, batch, first + member);
      });
    }
  }

 private:
  static std::int64_t grain_of(const Columns<const T>& columns) {
    return lines_per_task(columns.slabs(), 16) * Columns<T>::slab_rows;
  }

  Engine engine_;
  const RobustRoutinesFor<T>& routines_;
};

}  // namespace

std::shared_ptr<RobustKernels> make_cpu_robust(const Engine& engine) {
  const RobustRoutines& routines = *engine.set->robust;
  return std::make_shared<RobustKernels>(
      std::make_unique<CpuRobust<float>>(engine, routines.floats),
      std::make_unique<CpuRobust<double>>(engine, routines.doubles));
}

}  // namespace gapless

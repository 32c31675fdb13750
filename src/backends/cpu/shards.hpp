#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "backends/cpu/engine.hpp"
#include "backends/reference/shard.hpp"
#include "kernels/low_rank.hpp"

namespace gapless {

/// For use within one call. Shards share it, as fresh pages would slow each one that is streamed.
template <class T>
struct DenseScratch {
  Scratch<T> panels;
  Scratch<T> partials;
};

template <class T>
std::unique_ptr<ShardKernels<T>> open_cpu_shard(const Engine& engine, const DenseCells<T>& cells,
                                                DenseScratch<T>& scratch);
template <class T>
std::unique_ptr<ShardKernels<T>> open_cpu_shard(const Engine& engine, const SparseCells<T>& cells);

/// The kernels that are the same for both layouts.
template <class T, class Cells>
class CpuShard : public ShardKernels<T> {
 public:
  CpuShard(const Engine& engine, const Cells& cells) : engine_(engine), cells_(cells) {}

  void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                    StepTotals* totals) final {
    totals->squared_error += add_weighted(pass, own, gradient, true);
  }

  void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) final {
    add_weighted(pass, direction, product, false);
  }

  // Gathers the vectors of a line's known cells, a handful at a time, and multiplies the handful
  // by its own transpose.
  void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                           T* matrices) final {
    constexpr int handful = 96;
    const int width = pass.other.width;
    parallel_ranges(engine_.threads, count, lines_per_task(count, 4), [&](auto begin, auto end) {
      Scratch<T> scratch;
      const Lines<T> gathered{scratch.reserve(handful * width), handful, width};
      for (std::int64_t line = begin; line < end; ++line) {
        T* matrix = matrices + line * pass.used * width;
        int held = 0;
        for_known_in_line(cells_, pass.side, first + line, [&](std::int64_t index, T) {
          for (int place = 0; place < width; place += width_unit) {
            std::memcpy(gathered[held] + place, pass.other[index] + place, width_unit * sizeof(T));
          }
          if (++held < handful) return;
          add_upper_gram(gathered, pass.used, matrix);
          held = 0;
        });
        if (held > 0) add_upper_gram(gathered.slice(0, held), pass.used, matrix);
      }
    });
  }

 protected:
  void add_survey_of(const T* values, std::int64_t count, Survey* survey) const {
    const auto parts = engine_.map_ranges(count, 1 << 16, [&](auto begin, auto end) {
      Survey part;
      routines().survey(values + begin, end - begin, &part.known, &part.squares);
      return part;
    });
    for (const Survey& part : parts) {
      survey->known += part.known;
      survey->squares += part.squares;
    }
  }

  [[nodiscard]] const Routines<T>& routines() const { return engine_.routines<T>(); }

  Engine engine_;
  Cells cells_;

 private:
  /// sums += weights other, where a known cell weighs its residual or else its estimate. Returns
  /// the sum of squared weights.
  virtual double add_weighted(const Pass<T>& pass, Lines<T> own, Lines<T> sums,
                              bool is_residual) = 0;

  void add_upper_gram(Lines<T> lines, int used, T* matrix) const {
    const int width = lines.width;
    for (int corner = 0; corner < used; corner += width_unit) {
      routines().multiply({std::min(width_unit, used - corner), width - corner, lines.count,
                           lines.data + corner, 1, width, lines.data + corner, width,
                           matrix + corner * width + corner, width, Update::add});
    }
  }
};

}  // namespace gapless

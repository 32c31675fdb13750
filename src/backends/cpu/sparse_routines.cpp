// The loops over sparse cells, compiled once for each instruction set. For the usual widths the
// vectors of a line stay in registers.
#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

constexpr int cache_line = 64;

/// `Width` is 0 where it is known only at run time.
template <class T, int Width>
struct SparseLoops {
  using Vector = typename Vectors<T>::Vector;
  static constexpr int lanes = Vectors<T>::lanes;

  static Vector load(const T* from) { return Vectors<T>::load(from); }
  static void store(T* to, Vector vector) { Vectors<T>::store(to, vector); }

  static void prefetch(const T* line, int width) {
    for (int place = 0; place < width; place += cache_line / sizeof(T)) {
      __builtin_prefetch(line + place);
    }
  }

  static double add_weighted(const SparseLine<T>& given, T* __restrict given_sum) {
    constexpr int ahead = 8;
    const SparseLine<T> line = given;
    const int width = Width > 0 ? Width : line.width;
    T held[Width > 0 ? Width : 1] = {};
    T* const sum = Width > 0 ? held : given_sum;
    double squares = 0;
    for (std::int64_t entry = 0; entry < line.known; ++entry) {
      if (entry + ahead < line.known) {
        prefetch(line.other + std::int64_t{line.indices[entry + ahead]} * width, width);
      }
      const T* other = line.other + std::int64_t{line.indices[entry]} * width;
      Vector products = {};
      for (int place = 0; line.own != nullptr && place < width; place += lanes) {
        products += load(line.own + place) * load(other + place);
      }
      const T estimate = Vectors<T>::total(products);
      const T weight = line.values != nullptr ? line.values[entry] - estimate : estimate;
      for (int place = 0; place < width; place += lanes) {
        store(sum + place, load(sum + place) + weight * load(other + place));
      }
      squares += weight * weight;
    }
    for (int place = 0; place < Width; place += lanes) {
      store(given_sum + place, load(given_sum + place) + load(held + place));
    }
    return squares;
  }

  static double descend(const CellRun<T>& given) {
    constexpr int ahead = 8;
    const CellRun<T> run = given;
    const int width = Width > 0 ? Width : run.width;
    double squares = 0;
    for (std::int64_t index = 0; index < run.count; ++index) {
      const ListedCell<T>& later = run.samples[index + ahead < run.count ? index + ahead : index];
      prefetch(run.right + std::int64_t{later.column} * width, width);
      const ListedCell<T> sample = run.samples[index];
      T* __restrict x = run.left + std::int64_t{sample.row} * width;
      T* __restrict y = run.right + std::int64_t{sample.column} * width;
      Vector products = {};
      Vector x_sizes = {};
      Vector y_sizes = {};
      for (int place = 0; place < width; place += lanes) {
        products += load(x + place) * load(y + place);
        x_sizes += load(x + place) * load(x + place);
        y_sizes += load(y + place) * load(y + place);
      }
      const T residual = sample.value - Vectors<T>::total(products);
      const T bound = Vectors<T>::total(x_sizes + y_sizes) + (residual < 0 ? -residual : residual);
      const T weight = residual / (bound > run.inverse_rate ? bound : run.inverse_rate);
      for (int place = 0; place < width; place += lanes) {
        const Vector from_x = load(x + place);
        const Vector from_y = load(y + place);
        store(x + place, from_x + weight * from_y);
        store(y + place, from_y + weight * from_x);
      }
      if (run.left_constant >= 0) x[run.left_constant] = y[run.right_constant] = 1;
      squares += residual * residual;
    }
    return squares;
  }
};

/// Calls `run` with the loops for `width`.
template <class T, int Width = 80, class Run>
double with_width(int width, Run run) {
  if constexpr (Width > 0) {
    if (width != Width) return with_width<T, Width - 16>(width, run);
  }
  return run(SparseLoops<T, Width>{});
}

template <class T>
double add_weighted(const SparseLine<T>& line, T* sum) {
  return with_width<T>(line.width, [&](auto loops) { return loops.add_weighted(line, sum); });
}

template <class T>
double descend(const CellRun<T>& run) {
  return with_width<T>(run.width, [&](auto loops) { return loops.descend(run); });
}

}  // namespace

template <class T>
const SparseRoutines<T> Sparse<T>::routines{add_weighted<T>, descend<T>};

template struct Sparse<float>;
template struct Sparse<double>;

}  // namespace gapless::GAPLESS_INSTRUCTIONS

// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS. The loops take
// strips of eight vectors, which stay in registers while the columns go by.
#include "backends/cpu/robust_routines.hpp"

#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

constexpr int strip = 8;
constexpr int slab_rows = Columns<float>::slab_rows;
using Doubles = Vectors<double>;

/// Where a column has this row. No library function is called, which the sets would share.
template <class T>
T* cell_of(const Columns<T>& columns, std::int64_t row, int column) {
  return columns.data + row / slab_rows * columns.slab_stride + column * columns.column_stride +
         row % slab_rows;
}

int rows_left(std::int64_t first, std::int64_t end, int most) {
  return end - first < most ? static_cast<int>(end - first) : most;
}

template <class T>
void widen_slab(const Columns<const T>& columns, std::int64_t first, int rows, double* slab) {
  for (int column = 0; column < columns.count; ++column) {
    const T* from = cell_of(columns, first, column);
    double* to = slab + column * slab_rows;
    for (int row = 0; row < rows; ++row) to[row] = from[row];
    for (int row = rows; row < slab_rows; ++row) to[row] = 0;
  }
}

template <class T>
void gram(const Columns<const T>& columns, std::int64_t begin, std::int64_t end, double* products) {
  alignas(64) double slab[most_combined_columns * slab_rows];
  for (std::int64_t first = begin; first < end; first += slab_rows) {
    widen_slab(columns, first, rows_left(first, end, slab_rows), slab);
    for (int left = 0; left < columns.count; ++left) {
      for (int right = left; right < columns.count; ++right) {
        Doubles::Vector sums[2] = {};
#pragma GCC unroll 16
        for (int row = 0; row < slab_rows; row += Doubles::lanes) {
          sums[row / Doubles::lanes % 2] += Doubles::load(slab + left * slab_rows + row) *
                                            Doubles::load(slab + right * slab_rows + row);
        }
        products[left * columns.count + right] += Doubles::total(sums[0] + sums[1]);
      }
    }
  }
}

template <class T>
void combine(const Columns<const T>& from, const double* weights, const Columns<T>& to,
             std::int64_t begin, std::int64_t end) {
  alignas(64) double slab[most_combined_columns * slab_rows];
  alignas(64) double combined[slab_rows];
  for (std::int64_t first = begin; first < end; first += slab_rows) {
    const int rows = rows_left(first, end, slab_rows);
    widen_slab(from, first, rows, slab);
    for (int column = 0; column < to.count; ++column) {
      for (int row = 0; row < slab_rows; row += strip * Doubles::lanes) {
        Doubles::Vector sums[strip] = {};
        for (int source = 0; source < from.count; ++source) {
          for (int part = 0; part < strip; ++part) {
            sums[part] += weights[source * to.count + column] *
                          Doubles::load(slab + source * slab_rows + row + part * Doubles::lanes);
          }
        }
        for (int part = 0; part < strip; ++part) {
          Doubles::store(combined + row + part * Doubles::lanes, sums[part]);
        }
      }
      T* cells = cell_of(to, first, column);
      for (int row = 0; row < rows; ++row) cells[row] = static_cast<T>(combined[row]);
    }
  }
}

template <class T, class Rule>
class StripPass {
  using Lanes = Vectors<T>;
  using Vector = typename Lanes::Vector;
  static constexpr int lanes = Lanes::lanes;
  static constexpr int strip_rows = strip * lanes;

 public:
  static void run(const VectorPass<T>& pass, const Rule& rule, std::int64_t begin, std::int64_t end,
                  double* totals) {
    const int count = Rule::terms + Rule::weights * pass.basis.count;
    Vector sums[robust::most_terms + 2 * most_dictionary_columns];
    for (int index = 0; index < count; ++index) sums[index] = Vector{};
    for (std::int64_t first = begin; first < end; first += strip_rows) {
      const int rows = rows_left(first, end, strip_rows);
      const bool is_whole = rows == strip_rows;
      T values[strip_rows];
      T states[strip_rows];
      for (int row = 0; !is_whole && row < strip_rows; ++row) {
        values[row] = row < rows ? pass.values[first + row] : __builtin_nanf("");
        states[row] = row < rows ? pass.states[first + row] : 0;
      }
      take_strip(pass, rule, cell_of(pass.basis, first, 0), is_whole ? pass.values + first : values,
                 is_whole ? pass.states + first : states, sums);
      for (int row = 0; !is_whole && row < rows; ++row) pass.states[first + row] = states[row];
    }
    for (int index = 0; index < count; ++index) totals[index] = Lanes::total(sums[index]);
  }

 private:
  static void take_strip(const VectorPass<T>& pass, const Rule rule, const T* basis,
                         const T* values, T* states, Vector* __restrict sums) {
    const int rank = Rule::weights > 0 ? pass.basis.count : 0;
    Vector explained[strip] = {};
    for (int column = 0; column < rank; ++column) {
      for (int part = 0; part < strip; ++part) {
        explained[part] +=
            pass.coefficients[column] * Lanes::load(basis + column * slab_rows + part * lanes);
      }
    }
    Vector weights[2][strip];
    Vector terms[robust::most_terms] = {};
#pragma GCC unroll 8
    for (int part = 0; part < strip; ++part) {
      robust::Entry<Vector> entry{explained[part], Lanes::load(values + part * lanes),
                                  Lanes::load(states + part * lanes)};
      rule(entry);
      if (Rule::writes) Lanes::store(states + part * lanes, entry.state);
      for (int term = 0; term < Rule::terms; ++term) terms[term] += entry.terms[term];
      for (int kind = 0; kind < Rule::weights; ++kind) weights[kind][part] = entry.weights[kind];
    }
    for (int term = 0; term < Rule::terms; ++term) sums[term] += terms[term];
    for (int kind = 0; kind < Rule::weights; ++kind) {
      for (int column = 0; column < rank; ++column) {
        Vector sum{};
        for (int part = 0; part < strip; ++part) {
          const T* cells = basis + column * slab_rows + part * lanes;
          // The memory would otherwise idle while the strip is read for the second time.
          if (kind == 0 && part * vector_bytes % 64 == 0) {
            __builtin_prefetch(cells + rank * slab_rows);
          }
          sum += weights[kind][part] * Lanes::load(cells);
        }
        sums[Rule::terms + kind * rank + column] += sum;
      }
    }
  }
};

template <class T>
constexpr RobustRoutinesFor<T> routines_of{
    gram<T>,
    combine<T>,
    {StripPass<T, robust::Survey<T>>::run, StripPass<T, robust::Advance<T>>::run,
     StripPass<T, robust::Measure<T>>::run, StripPass<T, robust::Finish<T>>::run}};

}  // namespace

const RobustRoutines robust_routines{routines_of<float>, routines_of<double>};

}  // namespace gapless::GAPLESS_INSTRUCTIONS

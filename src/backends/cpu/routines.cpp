// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS.
//
// Nearly all the time goes to one register-blocked product, in the manner of Goto and van de
// Geijn: a few rows by three vectors of sums stay in registers for the whole depth.
#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

constexpr int block_rows = vector_bytes == 64 ? 8 : 4;  // AVX-512 has twice the registers.

template <class T>
struct Loops {
  using Vector = typename Vectors<T>::Vector;
  static constexpr int lanes = Vectors<T>::lanes;

  static Vector load(const T* from) { return Vectors<T>::load(from); }
  static void store(T* to, Vector vector) { Vectors<T>::store(to, vector); }
  static T total(Vector vector) { return Vectors<T>::total(vector); }

  static auto is_known(Vector values) {
    return values == values;  // NOLINT(misc-redundant-expression): false for NaN alone
  }

  template <int Rows, int Across>
  static void multiply_block(const Product<T>& product, std::int64_t row, std::int64_t column) {
    Vector sums[Rows][Across] = {};
    const T* a = product.a + row * product.a_row_stride;
    const T* b = product.b + column;
    for (std::int64_t step = 0; step < product.depth; ++step) {
#pragma GCC unroll 8
      for (int i = 0; i < Rows; ++i) {
        const T scale = a[i * product.a_row_stride];
#pragma GCC unroll 3
        for (int j = 0; j < Across; ++j) sums[i][j] += scale * load(b + j * lanes);
      }
      a += product.a_depth_stride;
      b += product.b_stride;
    }
    const Update update = product.update;
    const std::int64_t c_stride = product.c_stride;
    const T sign = update == Update::subtract ? -1 : 1;
    T* const corner = product.c + row * c_stride + column;
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 3
      for (int j = 0; j < Across; ++j) {
        T* c = corner + i * c_stride + j * lanes;
        store(c, update == Update::assign ? sums[i][j] : load(c) + sign * sums[i][j]);
      }
    }
  }

  template <int Across>
  static void multiply_strip(const Product<T>& product, std::int64_t column) {
    std::int64_t row = 0;
    for (; row + block_rows <= product.rows; row += block_rows) {
      multiply_block<block_rows, Across>(product, row, column);
    }
    for (; row + 2 <= product.rows; row += 2) multiply_block<2, Across>(product, row, column);
    if (row < product.rows) multiply_block<1, Across>(product, row, column);
  }

  static void multiply(const Product<T>& product) {
    std::int64_t column = 0;
    for (; column + 3 * lanes <= product.columns; column += 3 * lanes) {
      multiply_strip<3>(product, column);
    }
    if (column + 2 * lanes <= product.columns) {
      multiply_strip<2>(product, column);
    } else if (column < product.columns) {
      multiply_strip<1>(product, column);
    }
  }

  static double weigh(const Weighing<T>& given) {
    const Weighing<T> block = given;  // A copy cannot be changed by the stores below.
    Vector squares = {};
    T tail_squares = 0;
    for (std::int64_t row = 0; row < block.rows; ++row) {
      const T* values = block.values + row * block.values_stride;
      T* weights = block.estimates + row * block.estimates_stride;
      std::int64_t column = 0;
      for (; column + lanes <= block.columns; column += lanes) {
        __builtin_prefetch(values + column + block.ahead, 0, 2);
        const Vector value = load(values + column);
        const Vector estimate = load(weights + column);
        const Vector if_known = block.is_residual ? value - estimate : estimate;
        const Vector weight = is_known(value) ? if_known : Vector{};
        store(weights + column, weight);
        squares += weight * weight;
      }
      for (; column < block.columns; ++column) {
        const T if_known = block.is_residual ? values[column] - weights[column] : weights[column];
        weights[column] = __builtin_isnan(values[column]) ? 0 : if_known;
        tail_squares += weights[column] * weights[column];
      }
    }
    return total(squares) + tail_squares;
  }

  static T dot(const T* left, const T* right, int begin, int end) {
    Vector sum = {};
    for (int place = begin; place < end; place += lanes)
      sum += load(left + place) * load(right + place);
    return total(sum);
  }

  static void add_multiple(T* line, T scale, const T* addend, int begin, int end) {
    for (int place = begin; place < end; place += lanes) {
      store(line + place, load(line + place) + scale * load(addend + place));
    }
  }

  static void survey(const T* values, std::int64_t count, double* known, double* squares) {
    constexpr std::int64_t run = 64 * lanes;  // Short enough to sum in single precision.
    std::int64_t index = 0;
    for (; index + run <= count; index += run) {
      Vector run_known = {};
      Vector run_squares = {};
      for (std::int64_t offset = 0; offset < run; offset += lanes) {
        const Vector value = load(values + index + offset);
        run_known += is_known(value) ? Vector{} + 1 : Vector{};
        run_squares += is_known(value) ? value * value : Vector{};
      }
      *known += total(run_known);
      *squares += total(run_squares);
    }
    for (; index < count; ++index) {
      if (__builtin_isnan(values[index])) continue;
      *known += 1;
      *squares += values[index] * values[index];
    }
  }

  // A finished row is zero left of its diagonal, so that whole vectors can be used on it.
  static void factorise(T* matrix, int size, int width) {
    for (int first = 0; first < size; first += block_rows) {
      const int end = first + block_rows < size ? first + block_rows : size;
      const int start = first / 16 * 16;
      multiply({end - first, width - start, first, matrix + first, 1, width, matrix + start, width,
                matrix + first * width + start, width, Update::subtract});
      for (int k = first; k < end; ++k) {
        T* row = matrix + k * width;
        const T reciprocal = row[k] > 0 ? static_cast<T>(1 / __builtin_sqrt(row[k])) : 0;
        for (int place = start; place <= k; ++place) row[place] = 0;
        for (int place = start; place < width; place += lanes) {
          store(row + place, reciprocal * load(row + place));
        }
        for (int i = k + 1; i < end; ++i)
          add_multiple(matrix + i * width, -row[i], row, start, width);
        row[k] = reciprocal;
      }
    }
  }

  static void substitute(const T* matrix, int size, int width, T* vector) {
    for (int k = 0; k < size; ++k) {
      const T* row = matrix + k * width;
      const T solved = vector[k] * row[k];
      add_multiple(vector, -solved, row, k / lanes * lanes, width);
      vector[k] = solved;
    }
    for (int place = size; place < width; ++place) vector[place] = 0;
    for (int k = size - 1; k >= 0; --k) {
      const T* row = matrix + k * width;
      const T target = vector[k];
      vector[k] = 0;
      vector[k] = (target - dot(row, vector, k / lanes * lanes, width)) * row[k];
    }
  }

  static void invert_triangle(const T* matrix, int size, T* inverse) {
    for (int index = 0; index < size * size; ++index) inverse[index] = 0;
    for (int end = size; end > 0; end -= block_rows) {
      const int first = end - block_rows;
      const int start = first / 16 * 16;
      multiply({block_rows, size - start, size - end, matrix + first * size + end, size, 1,
                inverse + end * size + start, size, inverse + first * size + start, size,
                Update::subtract});
      for (int k = end - 1; k >= first; --k) {
        T* row = inverse + k * size;
        row[k] = 1;
        for (int j = k + 1; j < end; ++j)
          add_multiple(row, -matrix[k * size + j], inverse + j * size, start, size);
        for (int place = start; place < size; place += lanes)
          store(row + place, matrix[k * size + k] * load(row + place));
      }
    }
  }

  static constexpr Routines<T> routines{multiply,  weigh,      &Sparse<T>::routines, survey,
                                        factorise, substitute, invert_triangle};
};

}  // namespace

const RoutineSet routine_set{Loops<float>::routines, Loops<double>::routines, transform_strip,
                             &sample_routines,       &robust_routines,        &bundle_routines,
                             &graph_routines,        &pattern_routines};

}  // namespace gapless::GAPLESS_INSTRUCTIONS

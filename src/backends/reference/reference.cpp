#include "backends/reference/reference.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "backends/reference/counting_sort.hpp"
#include "backends/reference/sgd.hpp"
#include "backends/reference/shard.hpp"

namespace gapless {
namespace {

/// The inverse of a symmetric matrix given by its upper triangle, with ridge and damping, by
/// Gauss-Jordan elimination. Places that are not free or have no positive pivot are left zero.
template <class Stored>
std::vector<double> regularised_inverse(const Stored* upper, int width, const Unknowns& unknowns,
                                        double diagonal_share) {
  const int size = unknowns.used;
  std::vector<double> matrix(static_cast<std::size_t>(width) * width);
  const auto at = [&](int i, int j) -> double& { return matrix[i * width + j]; };
  for (int i = 0; i < size; ++i) {
    for (int j = i; j < size; ++j) {
      if (unknowns.is_free(i) && unknowns.is_free(j)) at(i, j) = at(j, i) = upper[i * width + j];
    }
    at(i, i) += at(i, i) * diagonal_share + unknowns.ridge_at(i);
  }
  for (int k = 0; k < size; ++k) {
    const double reciprocal = at(k, k) > 0 ? 1 / at(k, k) : 0;
    at(k, k) = 1;
    for (int j = 0; j < size; ++j) at(k, j) *= reciprocal;
    for (int i = 0; i < size; ++i) {
      if (i == k) continue;
      const double multiple = std::exchange(at(i, k), 0);
      for (int j = 0; j < size; ++j) at(i, j) -= multiple * at(k, j);
    }
  }
  return matrix;
}

template <class T>
void add_multiple(T* line, double scale, const T* addend, int count) {
  for (int place = 0; place < count; ++place) line[place] += scale * addend[place];
}

}  // namespace

template <class T>
std::unique_ptr<ShardKernels<T>> ReferenceLowRank<T>::open(const DenseCells<T>& cells) {
  return std::make_unique<ReferenceShard<T, DenseCells<T>>>(cells);
}

template <class T>
std::unique_ptr<ShardKernels<T>> ReferenceLowRank<T>::open(const SparseCells<T>& cells) {
  return std::make_unique<ReferenceShard<T, SparseCells<T>>>(cells);
}

template <class T>
std::unique_ptr<SgdKernel<T>> ReferenceLowRank<T>::open_sgd(const CompressedLines<T>& rows,
                                                            std::int64_t columns) {
  return std::make_unique<ReferenceSgd<T>>(rows, columns);
}

template <class T>
void ReferenceLowRank<T>::sort_into_lines(const Triplets<T>& entries, const LineStore<T>& store) {
  counting_sort(1, entries, store);
}

template <class T>
void ReferenceLowRank<T>::transpose(const CompressedLines<T>& lines, const LineStore<T>& store) {
  counting_sort(1, lines, store);
}

template <class T>
void ReferenceLowRank<T>::set_noise(Lines<T> lines, const Noise& noise) {
  for (std::int64_t line = 0; line < lines.count; ++line) {
    for (int place = noise.first_place; place < noise.end_place; ++place) {
      lines[line][place] = noise.at(line, place);
    }
  }
}

template <class T>
void ReferenceLowRank<T>::add_scaled(Lines<T> lines, double scale, Lines<T> addend) {
  for (std::int64_t line = 0; line < lines.count; ++line) {
    add_multiple(lines[line], scale, addend[line], lines.width);
  }
}

template <class T>
void ReferenceLowRank<T>::add_gram(Lines<T> lines, double* gram) {
  for (std::int64_t line = 0; line < lines.count; ++line) {
    for (int i = 0; i < lines.width; ++i) {
      for (int j = 0; j < lines.width; ++j) {
        gram[i * lines.width + j] += double{lines[line][i]} * lines[line][j];
      }
    }
  }
}

template <class T>
void ReferenceLowRank<T>::multiply(Lines<T> lines, const T* square, Lines<T> product) {
  for (std::int64_t line = 0; line < lines.count; ++line) {
    for (int j = 0; j < lines.width; ++j) {
      double sum = 0;
      for (int i = 0; i < lines.width; ++i)
        sum += double{lines[line][i]} * square[i * lines.width + j];
      product[line][j] = sum;
    }
  }
}

template <class T>
void ReferenceLowRank<T>::invert(const double* gram, int width, const Unknowns& unknowns,
                                 T* inverse) {
  std::ranges::copy(regularised_inverse(gram, width, unknowns, damping<T>), inverse);
}

template <class T>
void ReferenceLowRank<T>::add_ridge_gradient(const Descent<T>& descent) {
  for (std::int64_t line = 0; line < descent.own.count; ++line) {
    for (int place = 0; place < descent.unknowns.used; ++place) {
      descent.gradient[line][place] -= descent.unknowns.ridge_at(place) * descent.own[line][place];
    }
  }
}

template <class T>
void ReferenceLowRank<T>::step_exactly(const Descent<T>& descent, T* matrices, StepTotals* totals) {
  const int used = descent.unknowns.used;
  const int width = descent.own.width;
  for (std::int64_t line = 0; line < descent.own.count; ++line) {
    const T* gradient = descent.gradient[line];
    const std::vector<double> inverse =
        regularised_inverse(matrices + line * used * width, width, descent.unknowns, damping<T>);
    for (int i = 0; i < used; ++i) {
      double move = 0;
      for (int j = 0; j < used; ++j) move += inverse[i * width + j] * gradient[j];
      descent.own[line][i] += descent.relaxation * move;
      totals->gain += move * gradient[i];
    }
  }
}

template <class T>
void ReferenceLowRank<T>::advance(const Descent<T>& descent, bool is_first) {
  const int used = descent.unknowns.used;
  std::vector<T> curvature(used);
  for (std::int64_t line = 0; line < descent.own.count; ++line) {
    const T* direction = descent.direction[line];
    for (int place = 0; place < used; ++place) {
      curvature[place] =
          descent.product[line][place] + descent.unknowns.ridge_at(place) * direction[place];
    }
    LineSearch& search = descent.searches[line];
    if (is_first) search = {};
    if (search.advance(dot(descent.gradient[line], direction, used),
                       dot(curvature.data(), direction, used))) {
      add_multiple(descent.own[line], descent.relaxation * search.length, direction, used);
      add_multiple(descent.gradient[line], -search.length, curvature.data(), used);
    }
  }
}

template <class T>
void ReferenceLowRank<T>::turn(const Descent<T>& descent) {
  const int used = descent.unknowns.used;
  for (std::int64_t line = 0; line < descent.own.count; ++line) {
    const double slope = dot(descent.gradient[line], descent.product[line], used);
    const double kept = descent.searches[line].share_kept(slope);
    for (int place = 0; place < used; ++place) {
      T& direction = descent.direction[line][place];
      direction = descent.product[line][place] + kept * direction;
    }
  }
}

template <class T>
void ReferenceLowRank<T>::conclude(const Descent<T>& descent, StepTotals* totals) {
  const int used = descent.unknowns.used;
  for (std::int64_t line = 0; line < descent.own.count; ++line) {
    const LineSearch& search = descent.searches[line];
    const double slope = dot(descent.gradient[line], descent.product[line], used);
    if (search.may_repeat(slope)) {
      add_multiple(descent.own[line], descent.relaxation * search.length, descent.product[line],
                   used);
    }
    totals->gain += search.gain;
    totals->leftover += search.length * slope;
  }
}

template class ReferenceLowRank<float>;
template class ReferenceLowRank<double>;

}  // namespace gapless

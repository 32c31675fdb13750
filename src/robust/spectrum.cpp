#include "robust/spectrum.hpp"

#include <cmath>
#include <limits>

namespace gapless::robust {
namespace {

constexpr int most_sweeps = 40;

/// Turns two lines of `count` numbers, which lie `stride` apart.
void rotate(double* first, double* second, int count, int stride, double cosine, double sine) {
  for (int index = 0; index < count * stride; index += stride) {
    const double old = first[index];
    first[index] = cosine * old - sine * second[index];
    second[index] = sine * old + cosine * second[index];
  }
}

}  // namespace

Spectrum spectrum_of(std::vector<double> matrix, int size) {
  Spectrum spectrum{std::vector<double>(size), std::vector<double>(matrix.size())};
  const auto cell = [&](int row, int column) -> double& { return matrix[row * size + column]; };
  for (int index = 0; index < size; ++index) spectrum.vectors[index * size + index] = 1;

  bool has_turned = true;
  for (int sweep = 0; has_turned && sweep < most_sweeps; ++sweep) {
    has_turned = false;
    for (int p = 0; p < size; ++p) {
      for (int q = p + 1; q < size; ++q) {
        const double level = std::sqrt(std::abs(cell(p, p))) * std::sqrt(std::abs(cell(q, q)));
        if (std::abs(cell(p, q)) <= std::numeric_limits<double>::epsilon() * level) continue;
        has_turned = true;
        const double ratio = (cell(q, q) - cell(p, p)) / (2 * cell(p, q));
        const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::hypot(1, ratio));
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        const double sine = tangent * cosine;
        rotate(&cell(p, 0), &cell(q, 0), size, 1, cosine, sine);
        rotate(&cell(0, p), &cell(0, q), size, size, cosine, sine);
        rotate(&spectrum.vectors[p], &spectrum.vectors[q], size, size, cosine, sine);
        cell(p, q) = cell(q, p) = 0;
      }
    }
  }
  for (int index = 0; index < size; ++index) spectrum.values[index] = cell(index, index);
  return spectrum;
}

}  // namespace gapless::robust

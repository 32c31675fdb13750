#include "advice/traits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "core/random.hpp"
#include "gapless/matrix_features.hpp"

namespace gapless {
namespace {

void take_features(const Context& context, const SparseMatrix& pattern, ProductTraits& traits) {
  Context on_host = context;
  on_host.device = DeviceKind::cpu;
  const std::vector<Feature> found =
      matrix_features(on_host, {.only = {"row_median", "row_max", "diagonal_count"}}, pattern)
          .scalars;
  const auto feature = [&](std::string_view name) {
    return std::ranges::find(found, name, &Feature::name)->value;
  };
  traits.longest_row = feature("row_max");
  traits.hyb_width = std::floor(feature("row_median"));
  traits.diagonals = feature("diagonal_count");
}

/// Guesses each row's length as a branch predictor would: it is what last followed the same four.
void walk_rows(const SparseMatrix& pattern, ProductTraits& traits) {
  constexpr int guess_bits = 12;
  std::vector<double> guesses(1 << guess_bits);
  std::uint64_t history = 0;
  for (std::int64_t row = 0; row < pattern.rows; ++row) {
    const std::int64_t count = pattern.row_starts[row + 1] - pattern.row_starts[row];
    const auto length = static_cast<double>(count);
    traits.filled_rows += static_cast<int>(count > 0);
    traits.tail_entries += std::max(length, traits.hyb_width) - traits.hyb_width;
    traits.tail_rows += static_cast<int>(length > traits.hyb_width);
    traits.leftovers += static_cast<int>(count % 8);
    double& guess = guesses[history * 0x9e3779b97f4a7c15 >> (64 - guess_bits)];
    traits.surprises += static_cast<int>(std::exchange(guess, length) != length);
    history = history << 16 ^ count;
  }
}

/// From runs of `length` entries all over the matrix, the same ones whatever the seed.
double lines_for_each_entry(std::span<const std::int32_t> columns, std::int64_t length, int runs) {
  constexpr int line_elements = 8;
  if (columns.empty()) return 0;
  length = std::min(length, std::ssize(columns));
  const auto places = static_cast<double>(std::ssize(columns) - length);
  const Random jitter(0, 0);
  std::vector<std::int32_t> lines(length);
  std::int64_t distinct = 0;
  for (int run = 0; run < runs; ++run) {
    const auto first = static_cast<std::int64_t>((run + jitter.uniform(run)) / runs * places);
    for (std::int64_t at = 0; at < length; ++at) lines[at] = columns[first + at] / line_elements;
    std::ranges::sort(lines);
    distinct += std::ranges::unique(lines).begin() - lines.begin();
  }
  return static_cast<double>(distinct) / static_cast<double>(runs * length);
}

}  // namespace

ProductTraits find_traits(const Context& context, const SparseMatrix& pattern) {
  ProductTraits traits{.rows = static_cast<double>(pattern.rows),
                       .columns = static_cast<double>(pattern.columns),
                       .entries = static_cast<double>(pattern.column_indices.size())};
  take_features(context, pattern, traits);
  walk_rows(pattern, traits);
  traits.lines_of_few = lines_for_each_entry(pattern.column_indices, 32, 256);
  traits.lines_of_many = lines_for_each_entry(pattern.column_indices, 2048, 32);
  return traits;
}

double padded_width(SparseFormat format, const ProductTraits& traits) {
  if (format == SparseFormat::ell) return traits.longest_row;
  if (format == SparseFormat::hyb) return traits.hyb_width;
  return format == SparseFormat::dia ? traits.diagonals : 0;
}

double bytes_in(SparseFormat format, const ProductTraits& traits) {
  constexpr double value = sizeof(double);
  constexpr double index = sizeof(std::int32_t);
  const double start =
      traits.entries > std::numeric_limits<std::int32_t>::max() ? 2 * index : index;
  switch (format) {
    case SparseFormat::coo:
      return (value + 2 * index) * traits.entries;
    case SparseFormat::ell:
      return (value + index) * traits.rows * traits.longest_row;
    case SparseFormat::hyb:
      return (value + index) * traits.rows * traits.hyb_width +
             (value + 2 * index) * traits.tail_entries;
    case SparseFormat::dia:
      return (value * traits.rows + index) * traits.diagonals;
    default:
      return (value + index) * traits.entries + start * (traits.rows + 1);
  }
}

}  // namespace gapless

#include "privacy/public_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/random.hpp"
#include "core/require.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"

namespace gapless {
namespace privacy {
namespace {

constexpr double negligible_row = 1e-5;

std::span<double> row_of(PublicVectors& vectors, std::int64_t row) {
  return std::span(vectors.values).subspan(row * vectors.columns, vectors.columns);
}

double root_mean_square(std::span<const double> values) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return std::sqrt(squares / static_cast<double>(values.size()));
}

void normalise(PublicVectors& vectors, std::int64_t vector) {
  double largest = 0;
  for (std::int64_t row = 0; row < vectors.rows; ++row) {
    if (!std::isfinite(vectors(row, vector))) {
      throw Error(ErrorKind::bad_option,
                  fmt::format("public vector {} has no finite number in row {}; the vectors must "
                              "be complete",
                              vector + 1, row + 1));
    }
    largest = std::max(largest, std::abs(vectors(row, vector)));
  }
  require_option(largest > 0, fmt::format("public vector {} is zero in every row, and would mask "
                                          "nothing; leave it out",
                                          vector + 1));
  double squares = 0;
  for (std::int64_t row = 0; row < vectors.rows; ++row) {
    const double value = vectors(row, vector) /= largest;
    squares += value * value;
  }
  const double size = std::sqrt(squares / static_cast<double>(vectors.rows));
  for (std::int64_t row = 0; row < vectors.rows; ++row) vectors(row, vector) /= size;
}

/// A slip in a first column of numbers makes the reader take them all for labels.
void check_labels(const Table& table) {
  const auto is_number = [](const std::string& label) { return parse_number(label).has_value(); };
  const std::vector<std::string>& labels = table.row_labels;
  const auto text = std::ranges::find_if_not(labels, is_number);
  if (text == labels.end() || 2 * std::ranges::count_if(labels, is_number) < std::ssize(labels))
    return;
  throw Error(ErrorKind::bad_option,
              fmt::format("the first column has {} among numbers, in row {}; correct it, or remove "
                          "the column if it holds labels",
                          excerpt(*text), text - labels.begin() + 1));
}

}  // namespace

void check_vector_count(std::int64_t count) {
  require_option(count >= 1 && count <= most_vectors,
                 fmt::format("there must be 1 to {} public vectors, not {}", most_vectors, count));
}

PublicVectors random_vectors(std::int64_t rows, int count, std::uint64_t seed) {
  check_vector_count(count);
  PublicVectors vectors{rows, count, std::vector<double>(rows * count)};
  for (std::int64_t row = 0; row < rows; ++row) {
    const Random random(seed, row);
    for (int vector = 0; vector < count; ++vector) vectors(row, vector) = random.normal(vector);
    const double size = root_mean_square(row_of(vectors, row));
    for (double& value : row_of(vectors, row)) value /= size;
  }
  return vectors;
}

PublicVectors normalised_vectors(PublicVectors vectors) {
  check_vector_count(vectors.columns);
  require_option(std::ssize(vectors.values) == vectors.rows * vectors.columns,
                 "the public vectors must have rows x columns values");
  for (std::int64_t vector = 0; vector < vectors.columns; ++vector) normalise(vectors, vector);
  for (std::int64_t row = 0; row < vectors.rows; ++row) {
    if (root_mean_square(row_of(vectors, row)) >= negligible_row) continue;
    throw Error(ErrorKind::bad_option,
                fmt::format("row {} of the public vectors is zero or next to it, which would "
                            "leave that row of the table unmasked; use other vectors",
                            row + 1));
  }
  return vectors;
}

}  // namespace privacy

PublicVectors read_public_vectors(const Context& context, const std::string& path) {
  const TableFile file(context, path);
  const Matrix& values = file.table().values;
  try {
    privacy::check_labels(file.table());
    privacy::check_vector_count(column_count(values));
    PublicVectors vectors = all_holes<double>(row_count(values), column_count(values));
    for_each_known(values,
                   [&](auto row, auto column, double value) { vectors(row, column) = value; });
    privacy::normalised_vectors(vectors);
    return vectors;
  } catch (const Error& error) {
    throw Error(error.kind(), path + ": " + error.what());
  }
}

}  // namespace gapless

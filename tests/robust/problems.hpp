#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/cells.hpp"
#include "core/random.hpp"
#include "robust/device_dictionary.hpp"

namespace gapless::testing {

/// Columns and vectors lie one after another.
template <class T>
struct Problem {
  std::int64_t length;
  std::vector<T> columns;
  std::vector<T> vectors;

  [[nodiscard]] int width() const { return static_cast<int>(columns.size() / length); }
  [[nodiscard]] std::int64_t count() const { return std::ssize(vectors) / length; }
};

template <class T>
struct Solution {
  std::vector<T> clean;
  std::vector<Optimality> optimality;
  int rank;
};

/// Each vector mixes the columns, and has noise, a twentieth of outliers, and holes.
template <class T>
Problem<T> planted(std::int64_t length, int width, int count, double holes = 0) {
  const Random random(length, width);
  std::uint64_t draw = 0;
  Problem<T> problem{length, std::vector<T>(length * width), std::vector<T>(length * count)};
  for (T& value : problem.columns) value = static_cast<T>(random.uniform(draw++));
  for (std::int64_t cell = 0; cell < length * count; ++cell) {
    double value = 0.01 * random.uniform(draw++) + (random.uniform(~cell) < 0.05 ? 1 : 0);
    for (int column = cell / length % 2; column < width; column += 2) {
      value += problem.columns[column * length + cell % length] / width;
    }
    problem.vectors[cell] = random.uniform(draw++) < holes ? hole<T> : static_cast<T>(value);
  }
  return problem;
}

template <class T>
Solution<T> solve(Device& device, const Problem<T>& problem, const SeparationOptions& options = {},
                  const std::vector<T>& guess = {}) {
  const Buffer<T> columns(device, problem.columns);
  const Buffer<T> values(device, problem.vectors);
  Buffer<T> clean(device, values.size());
  if (!guess.empty()) clean.upload(guess);
  DeviceDictionary<T> dictionary(device, problem.length);
  dictionary.prepare(columns.data(), problem.width());
  auto optimality = dictionary.separate(
      {}, options, {values.data(), clean.data(), problem.count(), !guess.empty()});
  return {clean.download(), std::move(optimality), dictionary.rank()};
}

/// The columns of a file of the fixture, which has 64 rows and no header.
inline std::vector<double> fixture_columns(const std::string& name) {
  const char* moved = std::getenv("GAPLESS_ROBUST_FIXTURE");
  std::ifstream file(std::filesystem::path(moved != nullptr ? moved : FIXTURE) / name);
  if (!file) throw std::runtime_error(name + " is absent; GAPLESS_ROBUST_FIXTURE names its folder");
  std::vector<double> by_rows;
  for (double value = 0; file >> value; file.ignore()) by_rows.push_back(value);
  std::vector<double> columns(by_rows.size());
  const std::size_t width = by_rows.size() / 64;
  for (std::size_t cell = 0; cell < columns.size(); ++cell) {
    columns[cell] = by_rows[cell % 64 * width + cell / 64];
  }
  return columns;
}

template <class T>
DenseMatrix<T> as_matrix(const std::vector<T>& columns, std::int64_t length) {
  DenseMatrix<T> matrix{length, std::ssize(columns) / length, columns};
  for (std::int64_t cell = 0; cell < std::ssize(columns); ++cell) {
    matrix(cell % length, cell / length) = columns[cell];
  }
  return matrix;
}

}  // namespace gapless::testing

// The scalars as their definitions read, with sorted lists and a search of every cache line.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "gapless/matrix_features.hpp"

namespace gapless::testing {

using Scalars = std::map<std::string, double>;

inline double ratio(long double top, long double bottom) {
  return bottom == 0 ? 0 : static_cast<double>(top / bottom);
}

inline void describe_list(Scalars& scalars, const std::string& name, std::vector<double> list) {
  if (list.empty()) return;
  std::sort(list.begin(), list.end());
  long double sum = 0;
  for (const double value : list) sum += value;
  const double mean = ratio(sum, list.size());
  long double squares[2] = {};
  double counts[2] = {};
  for (const double value : list) {
    squares[value > mean] += (value - mean) * (value - mean);
    counts[value > mean] += value != mean;
  }
  scalars[name + "_avg"] = mean;
  scalars[name + "_median"] = (list[(list.size() - 1) / 2] + list[list.size() / 2]) / 2;
  scalars[name + "_min"] = list.front();
  scalars[name + "_max"] = list.back();
  scalars[name + "_std"] = std::sqrt(ratio(squares[0] + squares[1], list.size()));
  scalars[name + "_delta_max"] = list.back() - mean;
  scalars[name + "_delta_min"] = mean - list.front();
  scalars[name + "_cv"] = ratio(scalars[name + "_std"], mean);
  scalars["short_" + name + "_rms"] = std::sqrt(ratio(squares[0], counts[0]));
  scalars["long_" + name + "_rms"] = std::sqrt(ratio(squares[1], counts[1]));
}

class PlainCache {
 public:
  PlainCache(int line_size, int lines) : size_(line_size), starts_(lines, -size_), used_(lines) {}

  void read(std::int64_t column) {
    auto line = std::find_if(starts_.begin(), starts_.end(), [&](std::int64_t start) {
      return start <= column && column < start + size_;
    });
    if (line == starts_.end()) {
      line = starts_.begin() + (std::min_element(used_.begin(), used_.end()) - used_.begin());
      *line = column;
      ++loads_;
    }
    used_[line - starts_.begin()] = ++reads_;
  }

  void empty() { std::fill(starts_.begin(), starts_.end(), -size_); }

  void describe(Scalars& scalars, const std::string& name) const {
    scalars[name + "_load_rate"] = ratio(loads_, reads_);
    scalars[name + "_reuse_rate"] = ratio(reads_ - loads_, reads_);
  }

 private:
  std::int64_t size_;
  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> used_;
  std::int64_t reads_ = 0;
  std::int64_t loads_ = 0;
};

inline void describe_storage(Scalars& scalars, const SparseMatrix& matrix) {
  const auto row_begin = [&](std::int64_t row) {
    return matrix.column_indices.begin() + matrix.row_starts[row];
  };
  std::set<std::int64_t> diagonals;
  double others = 0;
  double mirrored = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (auto at = row_begin(row); at != row_begin(row + 1); ++at) {
      diagonals.insert(*at - row);
      if (*at == row || matrix.rows != matrix.columns) continue;
      ++others;
      mirrored += std::binary_search(row_begin(*at), row_begin(*at + 1), row);
    }
  }
  scalars["diagonal_count"] = diagonals.size();
  diagonals.insert(0);
  scalars["lower_bandwidth"] = -*diagonals.begin();
  scalars["upper_bandwidth"] = *diagonals.rbegin();
  scalars["pattern_symmetry"] = others > 0 ? mirrored / others : matrix.rows == matrix.columns;
}

/// Those that are left out are 0.
inline Scalars plain_scalars(const MatrixFeatureOptions& options, const SparseMatrix& matrix) {
  std::vector<double> lengths(matrix.rows);
  std::vector<double> distances;
  std::vector<double> means;
  PlainCache group(options.line_size, 1);
  PlainCache cache(options.line_size, options.cache_lines);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    double sum = 0;
    group.empty();
    for (std::int64_t at = matrix.row_starts[row]; at < matrix.row_starts[row + 1]; ++at) {
      if (!matrix.values.empty() && matrix.values[at] == 0) continue;
      const std::int64_t column = matrix.column_indices[at];
      ++lengths[row];
      sum += distances.emplace_back(std::abs(row - column));
      group.read(column);
      cache.read(column);
    }
    if (lengths[row] > 0) means.push_back(sum / lengths[row]);
  }
  Scalars scalars;
  scalars["rows"] = matrix.rows;
  scalars["cols"] = matrix.columns;
  scalars["size"] = scalars["rows"] * scalars["cols"];
  scalars["nnz"] = distances.size();
  scalars["density"] = ratio(scalars["nnz"], scalars["size"]);
  if (matrix.rows == matrix.columns) scalars["diagonal_nnz"] = std::ranges::count(distances, 0);
  scalars["stored_zeros"] = matrix.column_indices.size() - distances.size();
  describe_list(scalars, "row", lengths);
  describe_list(scalars, "drow", distances);
  describe_list(scalars, "xrow", means);
  group.describe(scalars, "group");
  cache.describe(scalars, "cache");
  describe_storage(scalars, matrix);
  return scalars;
}

}  // namespace gapless::testing

// Stochastic descent in the order of `Rounds`, one worker after another.
#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "backends/reference/reference.hpp"
#include "backends/reference/runs.hpp"

namespace gapless {

template <class T>
class ReferenceSgd final : public SgdKernel<T> {
 public:
  ReferenceSgd(const CompressedLines<T>& rows, std::int64_t columns)
      : rows_(rows), rounds_(rows.count, columns, rows.known), column_cells_(columns) {
    for (auto entry = rows.first_entry; entry < rows.end_entry(); ++entry)
      ++column_cells_[rows.indices[entry]];
  }

  void run(const SgdEpoch<T>& epoch, double* squared_error) override {
    for (const int round : epoch.shuffled(rounds_.count)) {
      std::vector<Moves> of_columns(epoch.right.count, Moves(epoch.right.width));
      std::map<std::int64_t, Moves> of_heavy_rows;
      for (std::int64_t chunk = round; chunk < rounds_.chunks; chunk += rounds_.count) {
        const std::int64_t begin = chunk * Rounds::chunk;
        for_runs(rows_, begin, std::min(rows_.known, begin + Rounds::chunk),
                 [&](std::int64_t row, std::int64_t first, std::int64_t count) {
                   *squared_error += visit(epoch, row, first, count, of_columns, of_heavy_rows);
                 });
      }
      const double share = epoch.rate / rounds_.count;
      for (std::int64_t column = 0; column < epoch.right.count; ++column) {
        of_columns[column].make(epoch.right[column], epoch.of_right,
                                share * rounds_.followed_share(column_cells_[column]));
      }
      for (const auto& [row, moves] : of_heavy_rows) {
        moves.make(epoch.left[row], epoch.of_left, share);
      }
    }
  }

 private:
  struct Moves {
    explicit Moves(int width) : sum(width) {}

    void make(T* line, const Unknowns& unknowns, double share) const {
      for (int place = 0; place < unknowns.used; ++place) {
        if (!unknowns.is_free(place)) continue;
        const double shrink = share * unknowns.ridge_at(place);
        line[place] += (sum[place] - shrink * line[place]) /
                       (std::max(1.0, load / Rounds::largest_load) + shrink);
      }
    }

    std::vector<double> sum;
    double load = 0;
  };

  double visit(const SgdEpoch<T>& epoch, std::int64_t row, std::int64_t first, std::int64_t count,
               std::vector<Moves>& of_columns, std::map<std::int64_t, Moves>& of_heavy_rows) const {
    const int width = epoch.left.width;
    std::vector<T> x(epoch.left[row], epoch.left[row] + width);
    double squares = 0;
    double load = 0;
    for (std::int64_t entry = first; entry < first + count; ++entry) {
      const T* y = epoch.right[rows_.indices[entry]];
      const double residual = rows_.values[entry] - dot(x.data(), y, width);
      const double x_size = dot(x.data(), x.data(), width);
      const double y_size = dot(y, y, width);
      const double rate = 1 / std::max(1 / epoch.rate, x_size + y_size + std::abs(residual));
      const std::int32_t column = rows_.indices[entry];
      if (Rounds::follows(epoch.order, entry, rounds_.followed_share(column_cells_[column]))) {
        Moves& moves = of_columns[column];
        for (int place = 0; place < width; ++place) moves.sum[place] += rate * residual * x[place];
        moves.load += rate * x_size;
      }
      for (int place = 0; place < width; ++place) {
        if (epoch.of_left.is_free(place)) x[place] += rate * residual * y[place];
      }
      load += rate * y_size;
      squares += residual * residual;
    }

    const std::int64_t begin = rows_.starts[row] - rows_.first_entry;
    const std::int64_t end = rows_.starts[row + 1] - rows_.first_entry;
    if (rounds_.is_heavy(begin, end)) {
      Moves& moves = of_heavy_rows.try_emplace(row, width).first->second;
      for (int place = 0; place < width; ++place) {
        moves.sum[place] += x[place] - epoch.left[row][place];
      }
      moves.load += std::min<double>(load, Rounds::largest_load);
    } else {
      const double share = epoch.rate * count / (end - begin);
      for (int place = 0; place < width; ++place) {
        epoch.left[row][place] = x[place] / (1 + share * epoch.of_left.ridge_at(place));
      }
    }
    return squares;
  }

  CompressedLines<T> rows_;
  Rounds rounds_;
  std::vector<std::int64_t> column_cells_;
};

}  // namespace gapless

#include "complete/neighbourhood.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace gapless {

Neighbourhood::Neighbourhood(const KnownCells& known, const Frame& frame,
                             const PartedFactors& factors, NearestLines rows, NearestLines columns)
    : errors_{frame.rows.size(), frame.columns.size(), {0}},
      rows_(std::move(rows)),
      columns_(std::move(columns)) {
  for (std::int64_t row = 0; row < errors_.rows; ++row) {
    frame.for_scaled_row(known, row, [&](std::int32_t column, double value) {
      errors_.column_indices.push_back(column);
      errors_.values.push_back(value - factors.estimate(row, column));
    });
    errors_.row_starts.push_back(std::ssize(errors_.values));
  }
}

Neighbourhood::Neighbourhood(const Context& context, const KnownCells& known, const Frame& frame,
                             const PartedFactors& factors, const NeighbourPull& pull)
    : Neighbourhood(
          known, frame, factors,
          pull.by_rows ? NearestLines(context, factors.stacked.left) : NearestLines(),
          pull.by_columns ? NearestLines(context, factors.stacked.right) : NearestLines()) {}

std::vector<double> Neighbourhood::shifts(const Context& context, const Frame& frame,
                                          const NeighbourPull& pull,
                                          std::span<const Cell> cells) const {
  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return cells[index].row; });

  std::vector<double> found(cells.size());
  const auto shift_range = [&](std::int64_t begin, std::int64_t end) {
    Row along(*this, pull);
    for (std::int64_t next = begin; next < end; ++next) {
      const Cell& cell = cells[order[next]];
      const std::int32_t row = frame.rows.places[cell.row];
      const std::int32_t column = frame.columns.places[cell.column];
      if (row == Selection::left_out || column == Selection::left_out) continue;
      along.move_to(row);
      found[order[next]] = along.shift(column);
    }
  };
  const std::int64_t grain = std::max<std::int64_t>(8192, errors_.columns);
  parallel_ranges(thread_count(context), std::ssize(cells), grain, shift_range);
  return found;
}

double Neighbourhood::Row::Evidence::shrunk_mean() const {
  // As if a neighbour of this weight had no error, so that distant ones alone move little.
  constexpr double doubt = 0.3;
  return errors / (weight + doubt);
}

Neighbourhood::Row::Row(const Neighbourhood& whole, const NeighbourPull& pull)
    : whole_(whole),
      pull_(pull),
      own_(whole.errors_.columns),
      of_near_rows_(whole.errors_.columns) {}

/// Calls `visit(evidence, weight, error)` for the known cells of the row and of those near it.
template <class Visit>
void Neighbourhood::Row::for_evidence(const Visit& visit) {
  for_known_in_row(whole_.errors_, row_,
                   [&](std::int64_t column, double error) { visit(own_[column], 1, error); });
  for (const NearLine& near : whole_.rows_.of(row_)) {
    for_known_in_row(whole_.errors_, near.line, [&](std::int64_t column, double error) {
      visit(of_near_rows_[column], near.weight, error);
    });
  }
}

void Neighbourhood::Row::move_to(std::int64_t row) {
  if (row == row_) return;
  if (row_ != Selection::left_out) {
    for_evidence([](Evidence& evidence, double /*weight*/, double /*error*/) { evidence = {}; });
  }
  row_ = row;
  for_evidence([&](Evidence& evidence, double weight, double error) {
    evidence.errors += weight * std::clamp(error, -pull_.clip, pull_.clip);
    evidence.weight += weight;
  });
}

double Neighbourhood::Row::shift(std::int64_t column) const {
  Evidence of_near_columns;
  for (const NearLine& near : whole_.columns_.of(column)) {
    of_near_columns.errors += near.weight * own_[near.line].errors;
    of_near_columns.weight += near.weight * own_[near.line].weight;
  }
  return pull_.strength * (of_near_rows_[column].shrunk_mean() + of_near_columns.shrunk_mean());
}

}  // namespace gapless

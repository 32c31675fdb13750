#include "large/factor_fills.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "backends/cpu/estimates.hpp"
#include "complete/als_estimator.hpp"
#include "core/parallel.hpp"

namespace gapless {

class FactorFills::BandEstimator final : public Estimator {
 public:
  BandEstimator(const FactorFills& fills, int threads, RowRange rows)
      : fills_(fills), threads_(threads), rows_(rows), left_(fills.left(rows)) {}

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override {
    std::vector<double> estimates;
    estimates.reserve(holes.size());
    for (const auto [row, column] : holes) {
      estimates.push_back(fills_.estimate({rows_.begin + row, column}, &left_(row, 0)));
    }
    return estimates;
  }

  void fill_holes(DenseMatrix<float>& cells) const override { fill(cells); }
  void fill_holes(DenseMatrix<double>& cells) const override { fill(cells); }

 private:
  template <class T>
  void fill(DenseMatrix<T>& cells) const {
    const Frame& frame = fills_.frame_;
    const std::int64_t width = frame.columns.size();
    const auto scaled = std::make_unique_for_overwrite<T[]>(cells.rows * width);
    multiply_factors(threads_, left_, fills_.factors_.right, 0, cells.rows, scaled.get());
    const std::int64_t grain = 1 + (1 << 16) / cells.columns;
    parallel_ranges(threads_, cells.rows, grain, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row) {
        if (frame.rows.places[rows_.begin + row] == Selection::left_out) continue;
        fill_row(frame, fills_.limits_.bounds, rows_.begin + row, &cells(row, 0),
                 &scaled[row * width]);
      }
    });
  }

  const FactorFills& fills_;
  int threads_;
  RowRange rows_;
  DenseMatrix<double> left_;
};

FactorFills::FactorFills(const LargeJob& job, const Job& whole, Frame frame, LargeFactors factors)
    : job_(job),
      frame_(std::move(frame)),
      factors_(std::move(factors)),
      limits_(whole.limits),
      all_values_(whole.profile.all) {
  if (job.table.time) blackouts_ = empty_runs(whole.profile.row_counts);
}

void FactorFills::adopt(Model model) {
  model_ = std::move(model);
}

DenseMatrix<double> FactorFills::left(RowRange rows) const {
  DenseMatrix<double> lines = factors_.left(rows);
  auto blackout = std::ranges::upper_bound(blackouts_, rows.begin, {}, &RowRange::end);
  for (; job_.table.time && blackout != blackouts_.end() && blackout->begin < rows.end;
       ++blackout) {
    const std::vector<double>& times = job_.table.time->times;
    const std::int64_t before = blackout->begin > 0 ? blackout->begin - 1 : blackout->end;
    const std::int64_t after = blackout->end < job_.cells.rows() ? blackout->end : before;
    const DenseMatrix<double> from = factors_.left({before, before + 1});
    const DenseMatrix<double> to = factors_.left({after, after + 1});
    for (auto row = std::max(rows.begin, blackout->begin); row < std::min(rows.end, blackout->end);
         ++row) {
      const double share =
          before == after ? 0 : (times[row] - times[before]) / (times[after] - times[before]);
      for (std::int64_t place = 0; place < lines.columns; ++place) {
        lines(row - rows.begin, place) = std::lerp(from(0, place), to(0, place), share);
      }
    }
  }
  return lines;
}

double FactorFills::estimate(const Cell& cell, const double* left_line) const {
  if (frame_.rows.places[cell.row] == Selection::left_out) return hole<>;
  const DenseMatrix<double>& right = factors_.right;
  const std::int32_t place = frame_.columns.places[cell.column];
  const double scaled =
      place == Selection::left_out
          ? 0
          : std::inner_product(left_line, left_line + right.columns, &right(place, 0), 0.0);
  return limits_.bounds.clamp(frame_.scaling.unscaled(cell, scaled));
}

double FactorFills::at(const Cell& hole_cell) const {
  return estimate(hole_cell, left({hole_cell.row, hole_cell.row + 1}).values.data());
}

template <class Use>
auto FactorFills::with_band(const Context& context, const Table& band, RowRange rows,
                            bool with_intervals, const Use& use) const {
  const Model::Parts& model = model_.parts();
  Job job(context, band, {.all = all_values_});
  job.limits = limits_;
  if (with_intervals) job.level = job_.options.level;
  Fitted fitted{.estimator = std::make_unique<BandEstimator>(*this, thread_count(context), rows),
                .column_means = model.column_means};
  if (job.level && model.spreads) fitted.spreads = modelled_spreads(job, *model.spreads);
  set_reach(job, model.calibration, fitted);
  return use(job, fitted);
}

FilledBlock FactorFills::block(const Matrix& known, RowRange rows, ColumnRange /*columns*/,
                               bool with_intervals) const {
  const Table band = job_.with_times(known, rows);
  const Context context{.threads = job_.context.threads};
  return with_band(context, band, rows, with_intervals, [&](const Job& job, const Fitted& fitted) {
    FilledBlock filled{dense_fills(job, fitted)};
    if (job.level) filled.intervals = intervals_around(job, fitted, filled.values);
    return filled;
  });
}

std::vector<Answer> FactorFills::answers(std::span<const Cell> wanted) const {
  // A row that the table lacks is answered with its first.
  const auto row_of = [&](std::int64_t index) {
    return std::max<std::int64_t>(0, wanted[index].row);
  };
  std::vector<std::int64_t> order(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, row_of);
  const auto wanted_in = [&](RowRange rows) {
    return std::span(std::ranges::lower_bound(order, rows.begin, {}, row_of),
                     std::ranges::lower_bound(order, rows.end, {}, row_of));
  };
  std::vector<RowRange> bands = job_.bands_of({0, job_.cells.rows()});
  std::erase_if(bands, [&](RowRange rows) { return wanted_in(rows).empty(); });

  std::vector<Answer> all(wanted.size());
  job_.for_bands("filling", bands, [&](const Context& context, RowRange rows, const Table& band) {
    const auto indices = wanted_in(rows);
    std::vector<Cell> cells;
    for (const std::int64_t index : indices) {
      Cell& cell = cells.emplace_back(wanted[index]);
      if (cell.row != Cell::unseen) cell.row -= rows.begin;
    }
    const std::vector<Answer> found =
        with_band(context, band, rows, true, [&](const Job& job, const Fitted& fitted) {
          return answer_cells(job, fitted, model_, cells).answers;
        });
    for (std::size_t at = 0; at < found.size(); ++at) all[indices[at]] = found[at];
    return LargeJob::Collect();
  });
  return all;
}

}  // namespace gapless

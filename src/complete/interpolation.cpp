#include "complete/interpolation.hpp"

namespace gapless {

double line_across(const Gap& gap, double time) {
  if (!gap.before.exists()) return gap.after.value;
  if (!gap.after.exists()) return gap.before.value;
  const double share = (time - gap.before.time) / (gap.after.time - gap.before.time);
  return gap.before.value + share * (gap.after.value - gap.before.value);
}

double Interpolation::value_in(const Gap& gap, std::int64_t row) const {
  return bounds_.clamp(line_across(gap, series_.times()[row]));
}

std::vector<double> Interpolation::estimate(std::span<const Cell> holes) const {
  std::vector<double> estimates(holes.size());
  series_.for_gaps_around(holes, [&](std::int64_t index, const Gap& gap) {
    estimates[index] = value_in(gap, holes[index].row);
  });
  return estimates;
}

template <class T>
void Interpolation::draw_lines(DenseMatrix<T>& cells) const {
  series_.for_each([&](std::int64_t column, Series series) {
    for_each_gap(series, cells.rows, [&](const Gap& gap) {
      for (std::int64_t row = gap.rows.begin; row < gap.rows.end; ++row) {
        cells(row, column) = static_cast<T>(value_in(gap, row));
      }
    });
  });
}

void Interpolation::fill_holes(DenseMatrix<float>& cells) const {
  draw_lines(cells);
}

void Interpolation::fill_holes(DenseMatrix<double>& cells) const {
  draw_lines(cells);
}

std::vector<Sample> last_samples(const Job& job) {
  if (!job.table.time) return {};
  const std::vector<double>& times = job.table.time->times;
  const KnownCells known(job.table);
  std::vector<Sample> samples(known.columns());
  std::int64_t lacking = job.profile.used_columns;
  for (std::int64_t row = known.rows() - 1; row >= 0 && lacking > 0; --row) {
    known.for_row(row, [&](std::int64_t column, double value) {
      if (samples[column].exists()) return;
      samples[column] = {.time = times[row], .value = value};
      --lacking;
    });
  }
  return samples;
}

}  // namespace gapless

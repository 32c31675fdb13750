#include "large/scaled_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "complete/screening.hpp"
#include "gapless/error.hpp"
#include "lowrank/layout.hpp"

namespace gapless {

Scaling scaling_of(const LargeJob& job, const Facts& facts, RowTreatment treatment) {
  const Profile& profile = facts.profile;
  Scaling of_columns = scaling_of(profile, profile.columns, job.options.offsets, 0, {});
  if (treatment == RowTreatment::none) return of_columns;

  RowScaling rows{treatment};
  std::vector<Moments> columns(profile.columns.size());
  const auto scale_band = [&](const Context& context, RowRange band_rows, const Table& band) {
    const Table screened = without_cells(band, cells_in(facts.set_aside, band_rows));
    RowScaling own = row_scaling_of(Job(context, screened, {}), treatment, of_columns.scales);
    std::vector<Moments> moments(columns.size());
    for_each_known(screened.values, [&](std::int64_t row, std::int64_t column, double value) {
      moments[column].add(own.scaled(row, value));
    });
    return [&, own = std::move(own), moments = std::move(moments)] {
      rows.centres.insert(rows.centres.end(), own.centres.begin(), own.centres.end());
      rows.scales.insert(rows.scales.end(), own.scales.begin(), own.scales.end());
      for (std::size_t at = 0; at < columns.size(); ++at) columns[at].merge(moments[at]);
    };
  };
  job.for_bands("surveying", job.bands_of({0, job.cells.rows()}), scale_band);
  return scaling_of(profile, columns, job.options.offsets, 0, std::move(rows));
}

bool takes_sparse_rows(const LargeJob& job, std::int64_t columns, std::int64_t known) {
  return job.descends() || !suits_dense_layout(job.cells.rows(), columns, known);
}

template <class T>
ScaledRows<T>::ScaledRows(const LargeJob& job, const Facts& facts, const Frame& frame,
                          std::span<const Cell> left_out, Origin origin)
    : job_(job), frame_(frame), left_out_(left_out), own_(job.own_rows()) {
  const std::int64_t columns = frame.columns.size();
  shape_ = {.rows = own_.size(),
            .columns = columns,
            .is_sparse = takes_sparse_rows(job, columns, facts.profile.all.count()),
            .origin = origin};
  for (const double scale : frame.scaling.scales) inverse_scales_.push_back(1 / scale);
  if (shape_.is_sparse) count_values(facts);
}

template <class T>
void ScaledRows<T>::count_values(const Facts& facts) {
  starts_.resize(own_.size() + 1);
  const auto length_of = [&](std::int64_t row) -> auto& { return starts_[row - own_.begin + 1]; };
  if (shape_.columns == facts.profile.used_columns) {
    for (auto row = own_.begin; row < own_.end; ++row)
      length_of(row) = facts.profile.row_counts[row];
    for (const Cell& cell : cells_in(facts.set_aside, own_)) ++starts_[cell.row + 1];
    for (const Cell& cell : cells_in(left_out_, own_)) --starts_[cell.row + 1];
  } else {
    const auto count = [&](const Context& /*context*/, RowRange rows, const Table& band) {
      const std::vector<Cell> left_out = cells_in(left_out_, rows);
      const KnownCells known(band, left_out);
      for (std::int64_t row = 0; row < known.rows(); ++row) {
        known.for_row(row, [&](std::int64_t column, double /*value*/) {
          length_of(rows.begin + row) += frame_.columns.places[column] != Selection::left_out;
        });
      }
      return LargeJob::Collect();
    };
    job_.for_bands("surveying", job_.bands_of(own_), count);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  shape_.known = starts_.back();
}

template <class T>
std::int64_t ScaledRows<T>::values_before(std::int64_t row) const {
  return shape_.is_sparse ? starts_[row] : row * shape_.columns;
}

template <class T>
void ScaledRows<T>::read(std::int64_t first_row, std::int64_t rows,
                         const RowArrays<T>& into) const {
  // In pieces that stay in the processor's cache.
  constexpr std::int64_t piece_values = 1 << 16;
  for (std::int64_t row = first_row; row < first_row + rows;) {
    RowRange piece = job_.cells.band_from(own_.begin + row, piece_values);
    piece.end = std::min(piece.end, own_.begin + first_row + rows);
    const std::int64_t done = values_before(row) - values_before(first_row);
    read_piece(piece, shape_.is_sparse ? RowArrays<T>{into.values + done, into.indices + done,
                                                      into.lengths + (row - first_row)}
                                       : RowArrays<T>{into.values + done});
    row += piece.size();
  }
}

template <class T>
void ScaledRows<T>::read_piece(RowRange rows, const RowArrays<T>& into) const {
  const Table band{job_.cells.band(rows)};
  const std::vector<Cell> left_out = cells_in(left_out_, rows);
  const KnownCells known(band, left_out);
  const Scaling& scaling = frame_.scaling;
  const std::int64_t width = shape_.columns;
  if (!shape_.is_sparse && !known.is_sparse() && width == known.columns() &&
      !scaling.rows.is_used()) {
    if (const auto* narrow = std::get_if<DenseMatrix<float>>(&band.values)) {
      scale_all(*narrow, into.values);
    } else {
      scale_all(std::get<DenseMatrix<double>>(band.values), into.values);
    }
    for (const Cell& cell : left_out) into.values[cell.row * width + cell.column] = hole<T>;
    return;
  }

  if (!shape_.is_sparse) std::fill_n(into.values, rows.size() * width, hole<T>);
  std::int64_t count = 0;
  for (std::int64_t row = 0; row < rows.size(); ++row) {
    const std::int64_t start = count;
    known.for_row(row, [&](std::int64_t column, double value) {
      const std::int32_t place = frame_.columns.places[column];
      if (place == Selection::left_out) return;
      const auto scaled = static_cast<T>(scaling.scaled({rows.begin + row, column}, value));
      if (!shape_.is_sparse) {
        into.values[row * width + place] = scaled;
      } else if (count < starts_[rows.end - own_.begin] - starts_[rows.begin - own_.begin]) {
        into.indices[count] = place;
        into.values[count++] = scaled;
      }
    });
    if (!shape_.is_sparse) continue;
    const std::int64_t own_row = rows.begin + row - own_.begin;
    if (count - start != starts_[own_row + 1] - starts_[own_row]) {
      throw Error(ErrorKind::bad_input, "the table changed while it was being read; run again");
    }
    into.lengths[row] = static_cast<std::int32_t>(count - start);
  }
}

template <class T>
template <class Stored>
void ScaledRows<T>::scale_all(const DenseMatrix<Stored>& cells, T* scaled) const {
  const double* centres = frame_.scaling.centres.data();
  const double* inverses = inverse_scales_.data();
  for (std::int64_t row = 0; row < cells.rows; ++row, scaled += cells.columns) {
    const Stored* values = &cells(row, 0);
    for (std::int64_t column = 0; column < cells.columns; ++column) {
      scaled[column] = static_cast<T>((values[column] - centres[column]) * inverses[column]);
    }
  }
}

template class ScaledRows<float>;
template class ScaledRows<double>;

}  // namespace gapless

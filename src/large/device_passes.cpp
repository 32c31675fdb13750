#include "large/device_passes.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/progress.hpp"
#include "kernels/arrays.hpp"
#include "kernels/buffer.hpp"
#include "lowrank/completion.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// How many ways each of `lines` is shared out: enough to busy a GPU, and to load whole sectors.
std::int64_t shares_of(std::int64_t lines, std::int64_t length) {
  constexpr std::int64_t busy_threads = 1 << 18;
  return std::min(std::max<std::int64_t>(8, busy_threads / lines), ceil_div(length, 64));
}

template <class Part>
std::vector<Part> merged_shares(Device& device, const Buffer<Part>& parts, std::int64_t lines) {
  device.arrays().for_each(1, static_cast<int>(lines),
                           steps::MergeShares<Part>{parts.data(), parts.size() / lines, lines},
                           nullptr);
  std::vector<Part> merged(lines);
  device.download(merged.data(), parts.data(), lines * sizeof(Part));
  return merged;
}

template <class T>
Facts survey_cells(Device& device, const DenseCells<T>& cells, bool has_time) {
  ArrayKernels& kernels = device.arrays();
  const std::int64_t down = shares_of(cells.columns, cells.rows);
  const Buffer<Moments> moments(device, down * cells.columns);
  kernels.for_each(down, static_cast<int>(cells.columns),
                   steps::SurveyColumns<T>{cells, down, moments.data()}, nullptr);
  const std::int64_t across = shares_of(cells.rows, cells.columns);
  const Buffer<steps::RowTally> tallies(device, across * cells.rows);
  kernels.for_each(cells.rows, static_cast<int>(across),
                   steps::SurveyRows<T>{cells, across, tallies.data()}, nullptr);

  Facts facts{{.columns = merged_shares(device, moments, cells.columns)}};
  std::vector<double> sizes;
  for (const steps::RowTally& row : merged_shares(device, tallies, cells.rows)) {
    facts.profile.row_counts.push_back(row.known);
    sizes.push_back(static_cast<double>(row.exponents) / std::max(1, row.sized));
  }
  if (!has_time) facts.sized_rows = sized_rows(sizes, facts.profile, 0);
  sum_up(facts.profile);
  return facts;
}

class DeviceUnits {
 public:
  DeviceUnits(Device& device, const Scaling& scaling)
      : centres_(device, scaling.centres), scales_(device, scaling.scales) {
    if (!scaling.rows.is_used()) return;
    row_centres_ = Buffer<double>(device, scaling.rows.centres);
    row_scales_ = Buffer<double>(device, scaling.rows.scales);
  }

  [[nodiscard]] steps::Units view() const {
    return {centres_.data(), scales_.data(), row_centres_.data(), row_scales_.data()};
  }

 private:
  Buffer<double> centres_;
  Buffer<double> scales_;
  Buffer<double> row_centres_;
  Buffer<double> row_scales_;
};

template <class T>
void leave_out(Device& device, const FactorJob& work, T* scaled) {
  const Selection& columns = work.frame.columns;
  std::vector<std::int64_t> indices;
  for (const auto [row, column] : work.left_out) {
    const std::int32_t place = columns.places[column];
    if (place != Selection::left_out) indices.push_back(row * columns.size() + place);
  }
  const Buffer<std::int64_t> listed(device, indices);
  device.arrays().for_each(listed.size(), 1, steps::MakeHoles<T>{listed.data(), scaled}, nullptr);
}

template <class T, class Stored>
LowRankFit fit_cells(Device& device, const FactorJob& work, const DenseCells<Stored>& cells) {
  const DeviceUnits units(device, work.frame.scaling);
  const Buffer<std::int32_t> columns(device, work.frame.columns.members);
  const Buffer<T> scaled(device, cells.rows * columns.size());
  device.arrays().for_each(
      cells.rows, static_cast<int>(columns.size()),
      steps::ScaleCells<Stored, T>{cells, columns.data(), units.view(), scaled.data()}, nullptr);
  leave_out(device, work, scaled.data());
  const DenseCells<T> seen{scaled.data(), cells.rows, columns.size()};
  return Completion<T>(work.job.context, device, seen).fit(work.settings);
}

/// With zeros for the columns that the solver did not see.
template <class T>
std::vector<T> right_by_places(const FactorFills& fills, std::int64_t columns) {
  const DenseMatrix<double>& right = fills.right();
  std::vector<T> turned(right.columns * columns);
  for (std::int64_t line = 0; line < right.rows; ++line) {
    const std::int64_t column = fills.frame().columns.members[line];
    for (std::int64_t place = 0; place < right.columns; ++place)
      turned[place * columns + column] = static_cast<T>(right(line, place));
  }
  return turned;
}

template <class T>
std::vector<T> left_by_strips(const FactorFills& fills, RowRange rows) {
  constexpr int height = steps::FillStrips<T>::height;
  const DenseMatrix<double> left = fills.left(rows);
  std::vector<T> strips(round_up(left.rows, height) * left.columns);
  for (std::int64_t row = 0; row < left.rows; ++row) {
    const bool stays_empty = fills.frame().rows.places[rows.begin + row] == Selection::left_out;
    T* line = strips.data() + row / height * height * left.columns + row % height;
    for (std::int64_t place = 0; place < left.columns; ++place)
      line[place * height] = stays_empty ? hole<T> : static_cast<T>(left(row, place));
  }
  return strips;
}

}  // namespace

Facts survey_on_device(const LargeJob& job, const DeviceCells& cells,
                       const PlausibleRanges& ranges) {
  report_progress(job.context, "surveying", 0);
  const auto survey = [&]<class T>(const T* values) {
    return survey_cells<T>(cells.device(), {values, cells.rows(), cells.columns()},
                           job.table.time.has_value());
  };
  Facts facts = std::visit(survey, cells.values());
  for (std::int64_t column = 0; column < cells.columns(); ++column) {
    const Moments& values = facts.profile.columns[column];
    if (!is_computable(values) || ranges.excludes_any(column, values)) return facts_of(job, ranges);
  }
  require_known_value(facts.profile);
  return facts;
}

LargeFactors fit_on_device(const FactorJob& work, const DeviceCells& cells) {
  const auto fit = [&]<class Stored>(const Stored* values) {
    const DenseCells<Stored> given{values, cells.rows(), cells.columns()};
    return work.precision == Precision::float64 ? fit_cells<double>(cells.device(), work, given)
                                                : fit_cells<float>(cells.device(), work, given);
  };
  LowRankFit found = std::visit(fit, cells.values());
  const auto left = std::make_shared<const Matrix>(std::move(found.factors.left));
  const auto lines = [left](RowRange rows) {
    return std::get<DenseMatrix<double>>(block_of(*left, rows, {0, column_count(*left)}));
  };
  return {lines, std::move(found.factors.right), found.outcome};
}

void fill_on_device(const FactorFills& fills, const DeviceCells& cells) {
  Device& device = cells.device();
  const DeviceUnits units(device, fills.frame().scaling);
  const auto fill = [&]<class T>(T* values) {
    using Step = steps::FillStrips<T>;
    const Bounds finite{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
    const Buffer<T> right(device, right_by_places<T>(fills, cells.columns()));
    const Buffer<T> left(device, left_by_strips<T>(fills, {0, cells.rows()}));
    device.arrays().for_each(
        ceil_div(cells.rows(), Step::height), static_cast<int>(cells.columns()),
        Step{values, cells.rows(), cells.columns(), left.data(), right.data(),
             static_cast<int>(fills.right().columns), units.view(),
             finite.clamp(fills.bounds().min), finite.clamp(fills.bounds().max)},
        nullptr);
  };
  std::visit(fill, cells.values());
}

}  // namespace gapless

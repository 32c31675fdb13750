#include "matrix_features/pyramids.hpp"

#include <bit>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "kernels/buffer.hpp"
#include "kernels/pattern.hpp"

namespace gapless {
namespace {

using Level = DenseMatrix<double>;

std::int64_t cells_in(const CellGrid& grid) {
  return grid.down.cells() * grid.across.cells();
}

std::vector<CellGrid> levels_of(std::string_view name, bool is_histogram,
                                const MatrixFeatureOptions& options, std::int64_t rows,
                                std::int64_t columns) {
  const std::int64_t longer = std::max(rows, columns);
  const std::int64_t down = is_histogram ? 1 : rows;
  const std::int64_t across = is_histogram ? longer : columns;
  const std::int64_t most_bins = options.max_bins > 0 ? options.max_bins : longer;
  const std::int64_t most = is_histogram ? most_bins : options.max_size;
  std::vector<CellGrid> levels;
  if (down == 0 || across == 0) return levels;

  if (name == "row_hist") {
    if (longer <= most) levels.push_back({{}, {longer, 1, 1}, true});
  } else if (name.ends_with("_downscaled")) {
    for (std::int64_t step = is_histogram ? 2 : 1; step < 2 * longer; step *= 2) {
      const std::int64_t side = ceil_div(longer, step);
      if (side < options.min_size || side > most) continue;
      levels.push_back({{down, 1, step}, {across, 1, step}, is_histogram});
    }
  } else {
    const auto limit = std::min({is_histogram ? longer : rows, across, most});
    for (auto side = static_cast<std::int64_t>(std::bit_floor(std::uint64_t(limit)));
         side >= options.min_size; side /= 2) {
      levels.push_back({{down, side, down}, {across, side, across}, is_histogram});
    }
  }
  return levels;
}

Level blank_level(const CellGrid& grid) {
  return {grid.down.cells(), grid.across.cells(), std::vector<double>(cells_in(grid))};
}

Level count_level(Device& device, const SparsePattern& nonzeros, const CellGrid& grid) {
  if (nonzeros.entries() == 0 || device.is_host()) {
    Level level = blank_level(grid);
    if (nonzeros.entries() > 0) device.patterns().count_cells(nonzeros, grid, level.values.data());
    return level;
  }
  Buffer<double> counts(device, cells_in(grid));
  counts.zero();
  device.patterns().count_cells(nonzeros, grid, counts.data());
  return {grid.down.cells(), grid.across.cells(), counts.download()};
}

Level halve_level(const Level& finer, const CellGrid& grid, int threads) {
  Level level = blank_level(grid);
  parallel_ranges(threads, finer.rows, 64, [&](std::int64_t top, std::int64_t end) {
    for (std::int64_t row = top; row < end; ++row) {
      for (std::int64_t column = 0; column < finer.columns; ++column) {
        level(row / 2, column / 2) += finer(row, column);
      }
    }
  });
  return level;
}

/// Turns counts into shares of each cell's positions, or else into 0 and 1.
void shade_level(Level& level, const CellGrid& grid, bool is_density, int threads) {
  const auto extent = [](const CellAxis& axis, std::int64_t cell) {
    return static_cast<double>(axis.first_in(cell + 1) - axis.first_in(cell));
  };
  std::vector<double> widths(level.columns);
  for (std::int64_t column = 0; column < level.columns; ++column) {
    widths[column] = extent(grid.across, column);
  }
  parallel_ranges(threads, level.rows, 64, [&](std::int64_t top, std::int64_t end) {
    for (std::int64_t row = top; row < end; ++row) {
      const double height = extent(grid.down, row);
      for (std::int64_t column = 0; column < level.columns; ++column) {
        double& cell = level(row, column);
        cell = is_density ? cell / (height * widths[column]) : std::min(cell, 1.0);
      }
    }
  });
}

}  // namespace

PyramidPlan::PyramidPlan(const MatrixFeatureOptions& options, const ChosenFeatures& chosen,
                         std::int64_t rows, std::int64_t columns) {
  for (const std::string& name : matrix_pyramid_names()) {
    if (!chosen.has(name)) continue;
    const bool is_histogram = name.starts_with("row_hist");
    pyramids_.push_back(
        {name, is_histogram, levels_of(name, is_histogram, options, rows, columns)});
  }
}

std::int64_t PyramidPlan::host_bytes() const {
  std::int64_t cells = 0;
  for (const Planned& pyramid : pyramids_) {
    for (const CellGrid& grid : pyramid.levels) cells += cells_in(grid);
  }
  return cells * std::int64_t{sizeof(double)};
}

std::int64_t PyramidPlan::device_bytes() const {
  std::int64_t cells = 0;
  for (const Planned& pyramid : pyramids_) {
    if (!pyramid.levels.empty()) cells = std::max(cells, cells_in(pyramid.levels[0]));
  }
  return cells * std::int64_t{sizeof(double)};
}

int PyramidPlan::passes() const {
  return static_cast<int>(pyramids_.size());
}

std::vector<FeaturePyramid> PyramidPlan::build(const Context& context, Device& device,
                                               const SparsePattern& nonzeros) const {
  const int threads = thread_count(context);
  std::vector<FeaturePyramid> built;
  for (const auto& [name, is_histogram, grids] : pyramids_) {
    report_progress(context, "drawing pyramids", static_cast<double>(built.size()) / passes());
    std::vector<Level> levels;
    levels.reserve(grids.size());
    for (const CellGrid& grid : grids) {
      levels.push_back(levels.empty() ? count_level(device, nonzeros, grid)
                                      : halve_level(levels.back(), grid, threads));
    }
    for (std::size_t level = 0; level < levels.size() && !is_histogram; ++level) {
      shade_level(levels[level], grids[level], name.starts_with("density"), threads);
    }
    built.push_back({name, is_histogram, std::move(levels)});
  }
  return built;
}

}  // namespace gapless

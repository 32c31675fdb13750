#include "large/tile_fill.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <utility>

#include "large/tile_edges.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// Warnings must name lines as the large table does, so those without labels get their numbers.
std::vector<std::string> labels_at(const std::vector<std::string>& labels, const TileAxis& axis,
                                   RowRange places) {
  if (axis.groups() == 1) return labels;
  std::vector<std::string> own;
  own.reserve(places.size());
  for (std::int64_t place = places.begin; place < places.end; ++place) {
    const std::int64_t line = axis.line(place);
    own.push_back(labels.empty() ? std::to_string(line + 1) : labels[line]);
  }
  return own;
}

class TileFill {
 public:
  TileFill(const Context& context, const LargeJob& job, const Job& whole, const TileGrid& grid,
           const Tile& tile)
      : context_(context),
        job_(job),
        whole_(whole),
        grid_(grid),
        tile_(tile),
        options_(options_for_tiles(job, grid.parting)),
        table_(job.with_times(cells_at(job, grid, tile.read, tile.columns), tile.read)),
        edges_(job, whole, grid, tile, table_) {
    table_.row_labels = labels_at(job.table.row_labels, grid.rows, tile.read);
    table_.column_labels = labels_at(job.table.column_labels, grid.columns, tile.columns);
    for_each_known(table_.values, [&](auto /*row*/, auto /*column*/, double value) {
      filled_.notes.mean_size += std::abs(value);
      ++known_;
    });
    filled_.notes.mean_size /= static_cast<double>(std::max<std::int64_t>(1, known_));
    if (grid.size() == 1) return;
    // Whether fills may be negative is for the whole table to say.
    options_.min = std::max(whole.limits.bounds.min, std::numeric_limits<double>::lowest());
  }

  FilledTile all_cells() && {
    FilledBlock block{all_holes<double>(known_ > 0 ? 0 : tile_.read.size(), tile_.columns.size())};
    if (known_ > 0) {
      FilledTable result = fill_resident(context_, options_, table_);
      block = {std::move(result.values), std::move(result.intervals)};
      adopt(std::move(result.summary), result.model);
    }
    const int layers = layers_of(job_);
    filled_.results.resize(tile_.kept.size() * tile_.columns.size() * layers * sizeof(double));
    std::byte* next = filled_.results.data();
    for (std::int64_t place = tile_.kept.begin; place < tile_.kept.end; ++place) {
      for (std::int64_t column = 0; column < tile_.columns.size(); ++column) {
        const Cell cell{place - tile_.read.begin, column};
        Answer answer = answer_at(block.values, block.intervals, cell);
        if (std::isnan(value_at(table_.values, cell.row, column))) {
          mend(cell, answer);
          filled_.notes.summary.filled += tile_.own.holds(place) && !std::isnan(answer.value);
        }
        const double numbers[] = {answer.value, answer.lower, answer.upper};
        std::memcpy(next, numbers, layers * sizeof(double));
        next += layers * sizeof(double);
      }
    }
    return std::move(filled_);
  }

  FilledTile wanted_cells(std::span<const Cell> all, std::span<const std::int64_t> wanted) && {
    std::vector<Cell> cells;
    for (const std::int64_t index : wanted) {
      const auto [row, column] = all[index];
      cells.push_back(
          {row == Cell::unseen ? row : grid_.rows.place(row) - tile_.read.begin,
           column == Cell::unseen ? column : grid_.columns.place(column) - tile_.columns.begin});
    }
    std::vector<Answer> answers(
        cells.size(),
        {whole_.limits.bounds.clamp(whole_.profile.all.mean()), CellStatus::fallback});
    if (known_ > 0) {
      FilledCells result = fill_resident(context_, options_, table_, cells);
      answers = std::move(result.answers);
      adopt(std::move(result.summary), result.model);
    }
    std::vector<StoredAnswer> stored(cells.size());
    for (std::size_t at = 0; at < cells.size(); ++at) {
      Answer& answer = answers[at];
      if (answer.status != CellStatus::known) mend(cells[at], answer);
      stored[at] = {answer.value, answer.lower, answer.upper,
                    static_cast<std::int64_t>(answer.status)};
    }
    const auto bytes = std::as_bytes(std::span(stored));
    filled_.results.assign(bytes.begin(), bytes.end());
    return std::move(filled_);
  }

 private:
  void mend(const Cell& cell, Answer& answer) {
    const bool was_filled = answer.status == CellStatus::filled;
    edges_.mend(cell, filled_.notes.summary.method == Method::interpolate, answer);
    const bool is_guess = !was_filled && answer.status == CellStatus::filled;
    filled_.notes.guesses += is_guess && options_.method != Method::interpolate &&
                             tile_.own.holds(tile_.read.begin + cell.row);
  }

  void adopt(FillSummary summary, const Model& model) {
    // These are told of the whole table, or take the ends of a window for those of the series.
    const bool is_window = table_.time && grid_.rows.groups() > 1;
    std::erase_if(summary.warnings, [&](const std::string& warning) {
      return warning.starts_with("no known value") || warning.ends_with("than --max-gap") ||
             warning.ends_with("as a fallback") || warning.ends_with("hide an outage") ||
             (is_window && warning.ends_with("--max-gap leaves them empty"));
    });
    summary.filled = 0;
    filled_.notes.summary = std::move(summary);
    filled_.model = model;
  }

  const Context& context_;
  const LargeJob& job_;
  const Job& whole_;
  const TileGrid& grid_;
  Tile tile_;
  FillOptions options_;
  Table table_;
  TileEdges edges_;
  std::int64_t known_ = 0;
  FilledTile filled_;
};

}  // namespace

FilledTile fill_tile(const Context& context, const LargeJob& job, const Job& whole,
                     const TileGrid& grid, const Tile& tile, std::span<const std::int64_t> wanted) {
  TileFill fill(context, job, whole, grid, tile);
  return job.wanted ? std::move(fill).wanted_cells(*job.wanted, wanted)
                    : std::move(fill).all_cells();
}

}  // namespace gapless

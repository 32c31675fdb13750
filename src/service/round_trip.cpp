#include "service/round_trip.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "complete/screening.hpp"
#include "core/parallel.hpp"
#include "lowrank/layout.hpp"
#include "privacy/mask.hpp"
#include "privacy/mixer.hpp"
#include "service/remote_terms.hpp"
#include "service/visit_dense.hpp"
#include "table/reshape.hpp"

namespace gapless::service {
namespace {

void hide(Matrix& values, std::span<const Cell> cells) {
  const auto hide_in = [&]<class Cells>(Cells& stored) {
    if constexpr (std::is_same_v<Cells, SparseMatrix>) {
      stored = std::get<Cells>(without_cells(Table{std::move(stored)}, cells).values);
    } else {
      for (const Cell& cell : cells) stored(cell.row, cell.column) = hole<float>;
    }
  };
  std::visit(hide_in, values);
}

/// Whether every estimate is a number that can be computed with. Only a row or column of which
/// nothing was sent may have holes.
bool is_complete(const Job& job, std::span<const Cell> hidden, Listed wanted,
                 const Matrix& estimates) {
  std::vector<std::int32_t> sent = job.profile.row_counts;
  for (const Cell& cell : hidden) --sent[cell.row];
  const auto is_sound = [&](std::int64_t row, std::int64_t column, double value) {
    constexpr double largest = 1e145;
    if (std::abs(value) <= largest) return true;
    return std::isnan(value) && (sent[row] == 0 || job.profile.columns[column].count() == 0);
  };
  if (wanted) {
    return std::ranges::all_of(*wanted, [&](Cell cell) {
      return is_sound(cell.row, cell.column, value_at(estimates, cell.row, cell.column));
    });
  }
  std::atomic<bool> are_sound = true;
  const auto check = [&]<class T>(const DenseMatrix<T>& cells) {
    parallel_ranges(thread_count(job.context), cells.rows, 64, [&](auto begin, auto end) {
      for (std::int64_t row = begin; row < end; ++row) {
        for (std::int64_t column = 0; column < cells.columns; ++column) {
          if (!is_sound(row, column, cells(row, column))) are_sound = false;
        }
      }
    });
  };
  visit_dense(check, estimates);
  return are_sound;
}

SparseMatrix placed(const Matrix& answers, std::span<const Cell> cells, const SparseMatrix& shape) {
  SparseMatrix matrix{shape.rows, shape.columns, std::vector<std::int64_t>(shape.rows + 1)};
  for_each_known(answers, [&](std::int64_t index, std::int64_t /*column*/, double value) {
    ++matrix.row_starts[cells[index].row + 1];
    matrix.column_indices.push_back(static_cast<std::int32_t>(cells[index].column));
    matrix.values.push_back(value);
  });
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
  return matrix;
}

/// In place, as a second matrix takes longer to get than this one to send. Known cells must come
/// back as they went, which the completion of any other table fails.
FillSummary complete_whole(ServerLink& server, const JobOptions& options, Matrix& masked) {
  ArrayBody upload;
  upload.add(masked);
  const bool is_sparse = std::holds_alternative<SparseMatrix>(masked);
  Matrix dense = is_sparse ? Matrix(to_dense<double>(std::get<SparseMatrix>(masked))) : Matrix();
  Matrix& target = is_sparse ? dense : masked;
  bool keeps_known_cells = false;
  FillSummary summary = server.run(
      options, upload, row_count(masked) * column_count(masked), [&](ArrayReader& reader) {
        keeps_known_cells =
            visit_dense([&](auto& cells) { return reader.complete(cells); }, target);
      });
  server.require(keeps_known_cells, "it does not hold the cells that were sent");
  if (is_sparse) masked = std::move(dense);
  return summary;
}

/// Leaves only the wanted cells in `masked`.
FillSummary complete_some(ServerLink& server, const JobOptions& options, Matrix& masked,
                          std::span<const Cell> wanted) {
  ArrayBody upload;
  upload.add(masked);
  upload.add(wanted);
  DenseMatrix<double> answers = all_holes<double>(std::ssize(wanted), 1);
  bool is_steady = false;
  FillSummary summary = server.run(options, upload, answers.rows, [&](ArrayReader& reader) {
    is_steady = reader.complete(answers);
  });
  server.require(is_steady, "it changed when it was fetched again");
  masked = placed(std::move(answers), wanted, std::get<SparseMatrix>(masked));
  return summary;
}

}  // namespace

Returned round_trip(const RemoteFill& where, const FillOptions& options, const Job& job,
                    const PlausibleRanges& ranges, std::span<const Cell> hidden, Listed wanted) {
  const Context& context = job.context;
  ServerLink server(context, where.remote);
  const MaskOptions masking = masking_for(context, where, server, row_count(job.table.values));
  Masked masked = privacy::mask_surveyed(context, masking, {job.table, job.profile, ranges});
  hide(masked.values, hidden);
  const JobOptions asked =
      job_options_for(context, where, options, job.table, masked, server.max_rank());
  FillSummary summary = wanted ? complete_some(server, asked, masked.values, *wanted)
                               : complete_whole(server, asked, masked.values);

  privacy::mix(context, masked.key.parts(), privacy::Direction::unmask, masked.values);
  server.require(is_complete(job, hidden, wanted, masked.values),
                 "some of its numbers are missing or out of range");
  summary.warnings = std::move(masked.warnings);
  if (summary.low_rank && !options.rank && summary.low_rank->rank >= server.max_rank()) {
    summary.warnings.emplace_back(
        "the search for a rank ended at this server's limit; a higher one may fit better");
  }
  if (summary.low_rank)
    summary.low_rank->rank = std::max(0, summary.low_rank->rank - masked.vector_count);
  return {std::move(masked.values), std::move(summary)};
}

}  // namespace gapless::service

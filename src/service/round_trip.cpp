#include "service/round_trip.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "complete/screening.hpp"
#include "core/parallel.hpp"
#include "privacy/mask.hpp"
#include "privacy/mixer.hpp"
#include "service/remote_terms.hpp"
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

/// Holes pass. Beyond the limit, sums of squared errors would not stay finite.
bool is_in_range(const Context& context, const Matrix& values) {
  std::atomic<bool> is_inside = true;
  const auto check = [&](const auto& cells) {
    const auto check_range = [&](std::int64_t begin, std::int64_t end) {
      const auto is_vast = [](double value) { return std::abs(value) > 1e145; };
      const auto first = cells.values.begin();
      if (std::any_of(first + begin, first + end, is_vast)) is_inside = false;
    };
    parallel_ranges(thread_count(context), std::ssize(cells.values), 1 << 18, check_range);
  };
  std::visit(check, values);
  return is_inside;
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

Matrix dense_form_of(const Matrix& sparse) {
  DenseMatrix<double> dense = all_holes<double>(row_count(sparse), column_count(sparse));
  for_each_known(sparse, [&](auto row, auto column, double value) { dense(row, column) = value; });
  return dense;
}

/// In place, as a second matrix takes longer to get than this one to send. Known cells must come
/// back as they went, which the completion of any other table fails.
FillSummary complete_whole(ServerLink& server, const JobOptions& options, Matrix& masked) {
  ArrayBody upload;
  upload.add(masked);
  const bool is_sparse = std::holds_alternative<SparseMatrix>(masked);
  Matrix dense = is_sparse ? dense_form_of(masked) : Matrix();
  Matrix& target = is_sparse ? dense : masked;
  bool keeps_known_cells = false;
  FillSummary summary = server.run(
      options, upload, row_count(masked) * column_count(masked), [&](ArrayReader& reader) {
        auto* narrow = std::get_if<DenseMatrix<float>>(&target);
        keeps_known_cells = narrow != nullptr
                                ? reader.complete(*narrow)
                                : reader.complete(std::get<DenseMatrix<double>>(target));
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
                    const PlausibleRanges& ranges, std::span<const Cell> hidden,
                    std::optional<std::span<const Cell>> wanted) {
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
  server.require(is_in_range(context, masked.values), "it holds numbers that are out of range");
  if (summary.als) summary.als->rank = std::max(0, summary.als->rank - masked.vector_count);
  summary.warnings = std::move(masked.warnings);
  return {std::move(masked.values), std::move(summary)};
}

}  // namespace gapless::service

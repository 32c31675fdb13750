#include "service/round_trip.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "complete/screening.hpp"
#include "core/parallel.hpp"
#include "privacy/mixer.hpp"
#include "service/remote_terms.hpp"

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

template <class T>
bool keeps_row(const DenseMatrix<T>& sent, const DenseMatrix<T>& completed, std::int64_t row) {
  std::int64_t changed = 0;
  for (std::int64_t column = 0; column < sent.columns; ++column) {
    const T value = sent(row, column);
    changed +=
        static_cast<int>(!std::isnan(value)) & static_cast<int>(value != completed(row, column));
  }
  return changed == 0;
}

template <class Sent, class Other>
bool keeps_row(const Sent& sent, const Other& completed, std::int64_t row) {
  bool is_kept = false;
  if constexpr (std::is_same_v<Other, DenseMatrix<double>> && std::is_same_v<Sent, SparseMatrix>) {
    is_kept = true;
    for_known_in_row(sent, row, [&](std::int64_t column, double value) {
      is_kept = is_kept && completed(row, column) == value;
    });
  }
  return is_kept;
}

/// A completion of another table, or in another precision, does not.
bool keeps_known_cells(const Context& context, const Matrix& sent, const Matrix& completed) {
  std::atomic<bool> is_kept = true;
  const auto check_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const auto keeps = [row](const auto&... both) { return keeps_row(both..., row); };
      if (!std::visit(keeps, sent, completed)) is_kept = false;
    }
  };
  parallel_ranges(thread_count(context), row_count(sent), 64, check_rows);
  return is_kept;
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

SparseMatrix placed(const Matrix& answers, std::span<const Cell> cells, const Matrix& shape) {
  SparseMatrix matrix{row_count(shape), column_count(shape)};
  matrix.row_starts.resize(matrix.rows + 1);
  for_each_known(answers, [&](std::int64_t index, std::int64_t /*column*/, double value) {
    ++matrix.row_starts[cells[index].row + 1];
    matrix.column_indices.push_back(static_cast<std::int32_t>(cells[index].column));
    matrix.values.push_back(value);
  });
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
  return matrix;
}

Completed complete_on(ServerLink& server, const Context& context, const JobOptions& options,
                      const Matrix& masked, std::optional<std::span<const Cell>> wanted) {
  ArrayBody upload;
  upload.add(masked);
  if (wanted) {
    upload.add(*wanted);
    Completed completed = server.run(options, upload, std::ssize(*wanted), 1);
    completed.values = placed(completed.values, *wanted, masked);
    return completed;
  }
  Completed completed = server.run(options, upload, row_count(masked), column_count(masked));
  server.require(keeps_known_cells(context, masked, completed.values),
                 "it does not hold the cells that were sent");
  return completed;
}

}  // namespace

Returned round_trip(const RemoteFill& where, const FillOptions& options, const Job& job,
                    std::span<const Cell> hidden, std::optional<std::span<const Cell>> wanted) {
  const Context& context = job.context;
  ServerLink server(context, where.remote);
  Masked masked =
      mask(context, masking_for(context, where, server, row_count(job.table.values)), job.table);
  hide(masked.values, hidden);
  Completed completed =
      complete_on(server, context,
                  job_options_for(context, where, options, job.table, masked, server.max_rank()),
                  masked.values, wanted);
  masked.values = {};

  privacy::mix(context, masked.key.parts(), privacy::Direction::unmask, completed.values);
  FillSummary& summary = completed.summary;
  if (summary.als) summary.als->rank = std::max(0, summary.als->rank - masked.vector_count);
  summary.warnings = std::move(masked.warnings);
  server.require(is_in_range(context, completed.values), "it holds numbers that are out of range");
  return {std::move(completed.values), std::move(summary)};
}

}  // namespace gapless::service

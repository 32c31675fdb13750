#include "service/completion.hpp"

#include <algorithm>

#include "complete/resident.hpp"
#include "lowrank/half_step.hpp"
#include "service/lean_fill.hpp"
#include "table/reshape.hpp"

namespace gapless::service {
namespace {

/// Of the uploads side by side. They stay dense only if all are, and narrow only if all are.
TableSize joint_size(const std::vector<Upload>& uploads) {
  TableSize joint{.value_bytes = 4};
  for (const Upload& upload : uploads) {
    const TableSize size = size_of(upload.table);
    joint.rows = size.rows;
    joint.columns += size.columns;
    joint.stored += size.stored;
    joint.value_bytes = std::max(joint.value_bytes, size.value_bytes);
    joint.is_sparse = joint.is_sparse || size.is_sparse;
  }
  return joint;
}

bool wants_whole(const std::vector<Upload>& uploads) {
  return std::ranges::any_of(uploads, [](const Upload& upload) { return upload.wanted.empty(); });
}

/// `resident_bytes` is of a usual fill, and a client may ask for an unusual one.
std::int64_t fill_bytes(const TableSize& size, FillOptions options, bool is_whole) {
  const std::int64_t supported = 1 + 2 * size.stored / (size.rows + size.columns);
  const std::int64_t searched = std::min<std::int64_t>(options.max_rank, supported);
  const std::int64_t rank =
      std::min({options.rank ? *options.rank : searched, size.rows, size.columns});
  if (!options.rank) options.ridge.reset();
  options.rank = static_cast<int>(rank);
  const std::int64_t matrix = 8 * (rank + 2) * (rank + 2);
  const std::int64_t normal_matrices =
      std::min(usual_normal_bytes(true, matrix), matrix * std::max(size.rows, size.columns));
  const std::int64_t listed_cells = options.method == Method::sgd ? 24 * size.stored : 0;
  return resident_bytes(size, options, is_whole) + normal_matrices + listed_cells;
}

/// An upload, and where it lies among the others.
struct Strip {
  Upload* upload;
  std::int64_t first_column;
};

std::vector<Strip> strips_of(std::vector<Upload>& uploads) {
  std::vector<Strip> strips;
  strips.reserve(uploads.size());
  for (Upload& upload : uploads) strips.push_back({&upload, 0});
  std::ranges::sort(strips, {}, [](const Strip& strip) { return strip.upload->content; });
  std::int64_t columns = 0;
  for (Strip& strip : strips) {
    strip.first_column = columns;
    columns += column_count(strip.upload->table.values);
  }
  return strips;
}

template <class Visit>
void for_joint_row(const std::vector<Strip>& strips, std::int64_t row, const Visit& visit) {
  for (const Strip& strip : strips) {
    const auto shifted = [&](auto column, double value) {
      visit(strip.first_column + column, value);
    };
    std::visit([&](const auto& cells) { for_known_in_row(cells, row, shifted); },
               strip.upload->table.values);
  }
}

template <class T>
Matrix dense_join(const std::vector<Strip>& strips, const TableSize& size) {
  DenseMatrix<T> joint = all_holes<T>(size.rows, size.columns);
  for (std::int64_t row = 0; row < size.rows; ++row) {
    for_joint_row(strips, row, [&](auto column, double value) { joint(row, column) = value; });
  }
  return joint;
}

Matrix side_by_side(const std::vector<Strip>& strips, const TableSize& size) {
  if (!size.is_sparse) {
    return size.value_bytes == 4 ? dense_join<float>(strips, size)
                                 : dense_join<double>(strips, size);
  }
  SparseMatrix joint{size.rows, size.columns, {0}};
  joint.column_indices.reserve(size.stored);
  joint.values.reserve(size.stored);
  for (std::int64_t row = 0; row < size.rows; ++row) {
    for_joint_row(strips, row, [&](auto column, double value) {
      joint.column_indices.push_back(static_cast<std::int32_t>(column));
      joint.values.push_back(value);
    });
    joint.row_starts.push_back(std::ssize(joint.values));
  }
  return joint;
}

template <class T>
Matrix dense_part(const Matrix& filled, const Strip& strip) {
  const Matrix& shape = strip.upload->table.values;
  DenseMatrix<T> part = all_holes<T>(row_count(shape), column_count(shape));
  for (std::int64_t row = 0; row < part.rows; ++row) {
    for (std::int64_t column = 0; column < part.columns; ++column) {
      part(row, column) = static_cast<T>(value_at(filled, row, strip.first_column + column));
    }
  }
  return part;
}

/// `value_of(cell of the joint table)` is called in the order of the wanted cells.
template <class ValueOf>
Matrix wanted_part(const Strip& strip, const ValueOf& value_of) {
  const std::vector<Cell>& wanted = strip.upload->wanted;
  DenseMatrix<double> part{std::ssize(wanted), 1};
  part.values.reserve(wanted.size());
  for (const Cell& cell : wanted) {
    part.values.push_back(value_of(Cell{cell.row, strip.first_column + cell.column}));
  }
  return part;
}

// Both replace each upload's values by its result.

FillSummary fill_whole(const Context& context, const FillOptions& options, Table& table,
                       const std::vector<Strip>& strips) {
  FillSummary summary = fill_in_place(context, options, table);
  const Matrix& filled = table.values;
  if (strips.size() == 1 && !std::holds_alternative<SparseMatrix>(filled)) return summary;
  const auto value_of = [&](Cell cell) { return value_at(filled, cell.row, cell.column); };
  for (const Strip& strip : strips) {
    Matrix& values = strip.upload->table.values;
    if (!strip.upload->wanted.empty()) {
      values = wanted_part(strip, value_of);
    } else if (std::holds_alternative<DenseMatrix<float>>(values)) {
      values = dense_part<float>(filled, strip);
    } else {
      values = dense_part<double>(filled, strip);
    }
  }
  return summary;
}

FillSummary fill_wanted(const Context& context, const FillOptions& options, const Table& table,
                        const std::vector<Strip>& strips) {
  std::vector<Cell> wanted;
  for (const Strip& strip : strips) {
    for (const Cell& cell : strip.upload->wanted) {
      wanted.push_back({cell.row, strip.first_column + cell.column});
    }
  }
  const FilledCells filled = fill(context, options, table, wanted);
  auto next = filled.answers.begin();
  for (const Strip& strip : strips) {
    strip.upload->table.values = wanted_part(strip, [&](Cell /*cell*/) {
      const Answer& answer = *next++;
      // An average of masked values unmasks to nonsense.
      return answer.status == CellStatus::fallback ? hole<> : answer.value;
    });
  }
  return filled.summary;
}

}  // namespace

std::int64_t working_bytes(const FillOptions& options, const std::vector<Upload>& uploads) {
  const TableSize size = joint_size(uploads);
  std::int64_t bytes = fill_bytes(size, options, wants_whole(uploads));
  constexpr std::int64_t bytes_per_wanted_cell = 96;
  for (const Upload& upload : uploads) bytes += bytes_per_wanted_cell * std::ssize(upload.wanted);
  // The joint table, and the part of the result that is being cut.
  const std::int64_t cell_bytes = size.is_sparse ? 12 : size.value_bytes;
  return uploads.size() > 1 ? bytes + 2 * cell_bytes * size.stored : bytes;
}

Completion complete(const Context& context, const FillOptions& options,
                    std::vector<Upload> uploads) {
  const std::vector<Strip> strips = strips_of(uploads);
  Table joint;
  if (uploads.size() > 1) joint.values = side_by_side(strips, joint_size(uploads));
  Table& table = uploads.size() > 1 ? joint : uploads.front().table;
  Completion done{.summary = wants_whole(uploads) ? fill_whole(context, options, table, strips)
                                                  : fill_wanted(context, options, table, strips)};
  for (Upload& upload : uploads) {
    auto result = std::make_shared<Result>();
    result->room = std::move(upload.room);
    result->values = std::move(upload.table.values);
    result->body.add(result->values);
    result->headers = result->body.headers();
    done.results.push_back(std::move(result));
  }
  return done;
}

}  // namespace gapless::service

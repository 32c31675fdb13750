#include "federation/own_cells.hpp"

#include "backends/cpu/cpu.hpp"
#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "kernels/buffer.hpp"

namespace gapless::federation {

OwnCells::OwnCells(const Context& context, const SparseMatrix& cells)
    : context_(context),
      known_(std::ssize(cells.values)),
      device_(open_cpu_device(thread_count(context), chosen_instructions())),
      shards_(*device_, cells, cells.rows) {}

template <class Take>
double OwnCells::for_systems(Side side, const DenseMatrix<double>& other, const Take& take) const {
  const int used = static_cast<int>(other.columns);
  const int rank = used - 2;
  const int width = static_cast<int>(round_up(used, width_unit));
  const std::int64_t count = side == Side::rows ? shards_.rows() : shards_.columns();
  const auto zeros = [&](std::int64_t lines) {
    Buffer<double> buffer(*device_, std::max<std::int64_t>(1, lines) * width);
    buffer.zero();
    return buffer;
  };

  // With the other side's 1 before its offset, a system is the corner of a normal matrix. With
  // own lines that take only that offset, the gradient is the system's b.
  const Buffer<double> held = zeros(other.rows);
  const Pass<double> pass{side, {held.data(), other.rows, width}, used};
  const int offset = offset_place(unknowns_of(opposite(side), rank, 0));
  for (std::int64_t line = 0; line < other.rows; ++line) {
    std::copy_n(&other(line, 0), rank, pass.other[line]);
    pass.other[line][rank] = 1;
    pass.other[line][rank + 1] = other(line, offset);
  }
  const Buffer<double> own = zeros(count);
  for (std::int64_t line = 0; line < count; ++line) own.data()[line * width + rank + 1] = 1;
  const Buffer<double> targets = zeros(count);
  const std::span<const Shard<double>> shards = shards_.all();
  ShardKernels<double>& cells = *shards.front().cells;
  StepTotals totals;
  cells.add_gradient(pass, {own.data(), count, width}, {targets.data(), count, width}, &totals);

  const std::int64_t batch = std::min<std::int64_t>(count, 16 + (1 << 17) / (used * width));
  Buffer<double> matrices = zeros(batch * used);
  std::vector<double> systems;
  for (std::int64_t first = 0; first < count; first += batch) {
    check_stop(context_);
    const std::int64_t lines = std::min(batch, count - first);
    cells.add_normal_matrices(pass, first, lines, matrices.data());
    systems.clear();
    for (std::int64_t line = 0; line < lines; ++line) {
      for (int place = 0; place <= rank; ++place) {
        const double* row = matrices.data() + (line * used + place) * width;
        systems.insert(systems.end(), row + place, row + rank + 1);
      }
      const double* target = targets.data() + (first + line) * width;
      systems.insert(systems.end(), target, target + rank + 1);
    }
    take(first, systems);
    matrices.zero();
  }
  return totals.squared_error;
}

OwnCells::Solved OwnCells::solve_columns(const DenseMatrix<double>& left, double ridge) const {
  const Unknowns unknowns = unknowns_of(Side::columns, static_cast<int>(left.columns) - 2, ridge);
  const std::int64_t columns = shards_.columns();
  DenseMatrix<double> right{columns, left.columns, std::vector<double>(columns * left.columns)};
  double gain = 0;
  const double squares =
      for_systems(Side::columns, left, [&](std::int64_t first, const std::vector<double>& systems) {
        gain += solve_lines(thread_count(context_), systems, unknowns, &right(first, 0));
      });
  return {std::move(right), squares - gain};
}

void OwnCells::append_row_systems(const DenseMatrix<double>& right,
                                  std::vector<double>& message) const {
  for_systems(Side::rows, right, [&](std::int64_t /*first*/, const std::vector<double>& systems) {
    message.insert(message.end(), systems.begin(), systems.end());
  });
}

}  // namespace gapless::federation

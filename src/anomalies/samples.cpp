#include "anomalies/samples.hpp"

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "survey/known_cells.hpp"

namespace gapless::anomalies {

Samples without_zeros(const Samples& samples) {
  Samples kept;
  for (std::int64_t at = 0; at < samples.size(); ++at) {
    if (samples.values[at] == 0) continue;
    kept.rows.push_back(samples.rows[at]);
    kept.values.push_back(samples.values[at]);
  }
  return kept;
}

std::vector<Samples> samples_of(const Table& table, std::int64_t begin, std::int64_t end) {
  const KnownCells known(table);
  std::vector<Samples> block(end - begin);
  if (!known.is_sparse()) {
    for (Samples& samples : block) {
      samples.rows.reserve(known.rows());
      samples.values.reserve(known.rows());
    }
  }
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    known.for_row(row, begin, end, [&](std::int64_t column, double value) {
      block[column - begin].rows.push_back(static_cast<std::int32_t>(row));
      block[column - begin].values.push_back(value);
    });
  }
  return block;
}

int column_threads(const Context& context, const Table& table) {
  constexpr std::int64_t bytes_per_row = 100;
  const KnownCells known(table);
  const std::int64_t room =
      std::max<std::int64_t>({4, known.columns() / 32, (1 << 28) / bytes_per_row / known.rows()});
  return static_cast<int>(std::min<std::int64_t>(thread_count(context), room));
}

void for_each_column(const Context& context, std::string_view stage, const Table& table,
                     const std::function<void(std::int64_t, const Samples&)>& visit) {
  const KnownCells known(table);
  const std::int64_t columns = known.columns();
  // Every block of a sparse table searches every row, so those are few.
  const std::int64_t width = known.is_sparse()
                                 ? ceil_div(columns, 64)
                                 : std::clamp<std::int64_t>((1 << 21) / known.rows(), 1, 8);
  const int threads = column_threads(context, table);
  const std::int64_t wave = std::max(2 * threads * width, columns / 100);
  for (std::int64_t first = 0; first < columns; first += wave) {
    report_progress(context, stage, static_cast<double>(first) / static_cast<double>(columns));
    parallel_ranges(threads, std::min(wave, columns - first), width, [&](auto begin, auto end) {
      std::int64_t column = first + begin;
      for (const Samples& samples : samples_of(table, column, first + end))
        visit(column++, samples);
    });
  }
}

}  // namespace gapless::anomalies

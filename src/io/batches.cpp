#include "io/batches.hpp"

#include <algorithm>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

/// A piece takes a few megabytes until its batch is done.
std::int64_t pieces_per_batch(const Context& context) {
  const std::int64_t pieces = std::int64_t{8} * thread_count(context);
  return context.memory > 0 ? std::clamp<std::int64_t>(context.memory >> 25, 1, pieces) : pieces;
}

}  // namespace

void read_pieces(const Context& context, std::int64_t count,
                 const std::function<void(std::int64_t)>& task,
                 const std::function<void(std::int64_t)>& collect) {
  const int threads = thread_count(context);
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t batch = std::min(count - done, pieces_per_batch(context));
    parallel_for(threads, batch, [&](std::int64_t piece) { task(done + piece); });
    for (std::int64_t piece = 0; collect && piece < batch; ++piece) collect(done + piece);
    done += batch;
    report_progress(context, "reading", static_cast<double>(done) / count);
  }
}

void write_pieces(const Context& context, Output& output, std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t, std::string&)>& print) {
  const int threads = thread_count(context);
  std::vector<std::string> texts(pieces_per_batch(context));
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t batch = std::min(count - done, std::ssize(texts) * grain);
    parallel_ranges(threads, batch, grain, [&](std::int64_t begin, std::int64_t end) {
      // A local string, because neighbours in `texts` share a cache line.
      std::string text = std::move(texts[begin / grain]);
      text.clear();
      print(done + begin, done + end, text);
      texts[begin / grain] = std::move(text);
    });
    for (std::int64_t piece = 0; piece < ceil_div(batch, grain); ++piece) {
      output.write(texts[piece]);
    }
    done += batch;
    report_progress(context, "writing", static_cast<double>(done) / count);
  }
}

std::int64_t rows_per_piece(std::int64_t columns) {
  constexpr std::int64_t cells_per_piece = std::int64_t{1} << 17;
  return ceil_div(cells_per_piece, std::max<std::int64_t>(1, columns));
}

void write_rows(const Context& context, Output& output, const Matrix& matrix,
                const std::function<void(std::int64_t, std::string&)>& print) {
  const std::int64_t rows = row_count(matrix);
  const std::int64_t stored =
      std::visit([](const auto& cells) { return std::ssize(cells.values); }, matrix);
  write_pieces(context, output, rows, rows_per_piece(stored / std::max<std::int64_t>(1, rows)),
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 for (std::int64_t row = begin; row < end; ++row) print(row, text);
               });
}

}  // namespace gapless

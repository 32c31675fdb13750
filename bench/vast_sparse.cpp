// Fills a sparse matrix that is made in memory, through the public API, and checks the answers.
//
//   gapless_vast_sparse ROWS COLUMNS ENTRIES_PER_ROW cpu|cuda [MEMORY_IN_MIB]
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <future>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "gapless/gapless.hpp"

namespace {

using namespace gapless;
using Line = std::array<float, 8>;

class Product {
 public:
  Product(std::int64_t rows, std::int64_t columns)
      : left_(factor(rows, 1)), right_(factor(columns, 2)) {}

  [[nodiscard]] double at(std::int64_t row, std::int64_t column) const {
    float sum = 0;
    for (std::size_t place = 0; place < Line().size(); ++place)
      sum += left_[row][place] * right_[column][place];
    return sum;
  }

 private:
  static std::vector<Line> factor(std::int64_t lines, std::uint64_t stream) {
    const Random random(0, stream);
    std::vector<Line> factor(lines);
    std::uint64_t counter = 0;
    for (Line& line : factor) {
      for (float& value : line) value = static_cast<float>(2 * random.uniform(counter++) - 1);
    }
    return factor;
  }

  std::vector<Line> left_;
  std::vector<Line> right_;
};

/// Each row has one entry at random in each of `length` equal stretches.
SparseMatrix entries_of(const Product& truth, std::int64_t rows, std::int64_t columns,
                        std::int64_t length) {
  SparseMatrix matrix{rows, columns};
  auto indices =
      std::async(std::launch::async, [&] { matrix.column_indices.resize(rows * length); });
  matrix.values.resize(rows * length);
  indices.get();
  for (std::int64_t row = 0; row <= rows; ++row) matrix.row_starts.push_back(row * length);
  const Random random(0, 3);
  const std::uint64_t stretch = columns / length;
  parallel_ranges(thread_count({}), rows, 256, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      for (std::int64_t part = 0; part < length; ++part) {
        const std::int64_t entry = row * length + part;
        const auto column = static_cast<std::int32_t>(
            part * stretch + ((random.bits(entry) >> 32U) * stretch >> 32U));
        matrix.column_indices[entry] = column;
        matrix.values[entry] = truth.at(row, column);
      }
    }
  });
  return matrix;
}

int run(const std::vector<std::string>& words) {
  const std::int64_t rows = std::stoll(words.at(1));
  const std::int64_t length = std::stoll(words.at(3));
  const std::int64_t columns = std::stoll(words.at(2)) / length * length;
  const auto start = std::chrono::steady_clock::now();
  const auto tell = [&](std::string_view text) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "{:7.1f} s  {}\n", taken.count(), text);
  };

  const Product truth(rows, columns);
  const Table table{entries_of(truth, rows, columns, length)};
  const Random random(0, 4);
  std::vector<Cell> wanted = {{rows - 1, columns - 1}};
  while (wanted.size() < 100'000) {
    const std::uint64_t bits = random.bits(wanted.size());
    wanted.push_back({static_cast<std::int64_t>((bits >> 32U) % rows),
                      static_cast<std::int64_t>(bits % columns)});
  }
  tell(fmt::format("made {} x {} with {} entries", rows, columns, rows * length));

  std::string stage;
  const Context context{.device = words.at(4) == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .memory = words.size() > 5 ? std::stoll(words[5]) << 20 : 0,
                        .progress = [&](const Progress& now) {
                          if (now.stage != stage) tell(stage = now.stage);
                        }};
  const FillOptions options{
      .method = Method::als, .rank = Line().size(), .ridge = 1e-4, .offsets = false};
  const FilledCells filled = fill(context, options, table, wanted);

  double errors = 0;
  double sizes = 0;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    const double value = truth.at(wanted[at].row, wanted[at].column);
    errors += std::pow(filled.answers[at].value - value, 2);
    sizes += value * value;
  }
  const FillSummary& summary = filled.summary;
  const double error = std::sqrt(errors / sizes);
  tell(fmt::format(
      "{} known, {} shards, {}, {} sweeps on {}: relative error {:.2g} on {} wanted cells",
      summary.known, summary.plan.shards,
      summary.plan.streaming == Streaming::none ? "resident" : "streamed",
      summary.low_rank.value_or(LowRankSummary{}).sweeps, summary.device, error, wanted.size()));
  return summary.known == rows * length && error < 1e-3 ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run({arguments, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}

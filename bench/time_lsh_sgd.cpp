// Times hashed SGD from cells in host memory to each part's factors in host memory.
//
//   gapless_time_lsh_sgd CELLS.npy hash|even BATCH cpu|cuda THREADS RUNS ESTIMATES.npy
//
// Prints one JSON object, and leaves the estimates for the caller to check against the truth.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "core/cells.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"
#include "hashed/lsh_sgd.hpp"
#include "program.hpp"

namespace gapless {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void save(const Context& context, const LshSgdFit& fit, const Matrix& values,
          const std::string& path) {
  DenseMatrix<float> estimates{row_count(values), column_count(values), {}};
  estimates.values.resize(estimates.rows * estimates.columns);
  for (const PartFit& part : fit.parts) {
    for (std::int64_t row = 0; row < std::ssize(part.rows); ++row) {
      for (std::int64_t column = 0; column < estimates.columns; ++column) {
        estimates(part.rows[row], column) = static_cast<float>(part.factors.estimate(row, column));
      }
    }
  }
  Outputs outputs;
  write_table(context, {.values = std::move(estimates)}, path, outputs);
  outputs.commit();
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 7) throw Error(ErrorKind::bad_option, "run this through bench/run.py");
  const PartitionSettings split{
      .method = arguments[1] == "even" ? Partition::even : Partition::hash, .parts = 8};
  // A tolerance of 0 lets no part stop early.
  const LshSgdSettings settings{.rank = 10, .batch = std::stoi(arguments[2]), .tolerance = 0};
  const Context context{.device = arguments[3] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[4])};
  const TableFile file(context, arguments[0]);
  const Matrix& values = file.table().values;
  const auto device = open_device(context, 0);

  std::vector<double> seconds;
  std::vector<double> partition_seconds;
  LshSgdFit fit;
  for (int left = std::stoi(arguments[5]); left > 0; --left) {
    const auto start = Clock::now();
    const RowGroups parts = partition_rows(context, *device, values, split).parts;
    partition_seconds.push_back(seconds_since(start));
    fit = fit_lsh_sgd(context, *device, values, parts, settings);
    seconds.push_back(seconds_since(start));
  }
  save(context, fit, values, arguments[6]);

  std::vector<std::size_t> rows;
  std::vector<int> epochs;
  for (const PartFit& part : fit.parts) {
    rows.push_back(part.rows.size());
    epochs.push_back(part.epochs);
  }
  fmt::print("{{\"seconds\": {}, \"partition_seconds\": {}, \"rows\": {}, \"epochs\": {}}}\n",
             seconds, partition_seconds, rows, epochs);
}

}  // namespace gapless

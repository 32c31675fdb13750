// Times the low-rank solver from cells in a device's memory to the factors.
//
//   gapless_time_fit CELLS.npy RANK TOLERANCE cpu|cuda THREADS RUNS LEFT.npy RIGHT.npy
//
// Prints one JSON object, and leaves the factors for the caller to check against the truth.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"
#include "lowrank/solver.hpp"
#include "program.hpp"

namespace gapless {
namespace {

template <class T>
void save(const Context& context, Device& device, Lines<T> lines, const std::string& path) {
  DenseMatrix<T> factor{lines.count, lines.width, std::vector<T>(lines.size())};
  device.download(factor.values.data(), lines.data, lines.size() * sizeof(T));
  Outputs outputs;
  write_table(context, {.values = std::move(factor)}, path, outputs);
  outputs.commit();
}

template <class T>
void time_fit(const Context& context, const DenseMatrix<T>& matrix,
              const std::vector<std::string>& arguments) {
  const AlsSettings settings{.rank = std::stoi(arguments[1]), .tolerance = std::stod(arguments[2])};
  const int runs = std::stoi(arguments[5]);
  const auto device = open_device(context, 0);
  const Buffer<T> values(*device, matrix.values);
  std::vector<double> seconds;
  AlsOutcome outcome;
  for (int run = 1; run <= runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    Solver<T> solver(context, *device, DenseCells<T>{values.data(), matrix.rows, matrix.columns});
    FactorPair<T> factors = solver.new_factors(settings);
    // It ends by reading a result back, so the device has finished.
    outcome = solver.fit(settings, factors);
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (run < runs) continue;
    save(context, *device, factors[Side::rows], arguments[6]);
    save(context, *device, factors[Side::columns], arguments[7]);
  }
  fmt::print("{{\"seconds\": {}, \"sweeps\": {}, \"peak_bytes\": {}}}\n", seconds, outcome.sweeps,
             device->peak_bytes());
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 8) throw Error(ErrorKind::bad_option, "run this through bench/run.py");
  const Context context{.device = arguments[3] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[4])};
  const TableFile file(context, arguments[0]);
  const Matrix& values = file.table().values;
  if (const auto* floats = std::get_if<DenseMatrix<float>>(&values)) {
    time_fit(context, *floats, arguments);
  } else {
    time_fit(context, std::get<DenseMatrix<double>>(values), arguments);
  }
}

}  // namespace gapless

// Times masking, completing and unmasking, with the cells and the key in a device's memory.
//
//   gapless_time_masking SIZE RANK VECTORS float32|float64 TOLERANCE cpu|cuda RUNS
//
// Prints one JSON object, with the best times. Unmasking treats holes like any other cell, so it is
// timed on the masked cells, which also shows whether they come back.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "gapless/error.hpp"
#include "gapless/generate.hpp"
#include "lowrank/solver.hpp"
#include "privacy/mixer.hpp"
#include "program.hpp"

namespace gapless {
namespace {

template <class T>
double largest_difference(const std::vector<T>& found, const std::vector<T>& expected) {
  double largest = 0;
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (std::isnan(found[at]) != std::isnan(expected[at])) return HUGE_VAL;
    largest = std::fmax(largest, std::abs(found[at] - expected[at]));
  }
  return largest;
}

template <class T>
void time_round_trip(const Context& context, const DenseMatrix<T>& matrix, const MaskKey& key,
                     const AlsSettings& settings, int runs) {
  const auto device = open_device(context, 0);
  const Buffer<T> cells(*device, matrix.values);
  const privacy::Mixer masker(*device, key.parts(), privacy::Direction::mask);
  const privacy::Mixer unmasker(*device, key.parts(), privacy::Direction::unmask);
  const auto time = [&](double& best, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    T first;
    device->download(&first, cells.data(), sizeof first);  // It waits for the device.
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  };
  double masking = HUGE_VAL;
  double completing = HUGE_VAL;
  double unmasking = HUGE_VAL;
  AlsOutcome outcome;
  for (int run = 0; run < runs; ++run) {
    time(masking, [&] { masker.mix(cells.data()); });
    time(completing, [&] {
      Solver<T> solver(context, *device, DenseCells<T>{cells.data(), matrix.rows, matrix.columns});
      FactorPair<T> factors = solver.new_factors(settings);
      outcome = solver.fit(settings, factors);
    });
    time(unmasking, [&] { unmasker.mix(cells.data()); });
  }
  fmt::print(
      R"({{"mask": {}, "complete": {}, "unmask": {}, "residual": {}, "round_trip_error": {}}})"
      "\n",
      masking, completing, unmasking, outcome.residual,
      std::min(largest_difference(cells.download(), matrix.values), 1e300));
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 7)
    throw Error(ErrorKind::bad_option, "run this through bench/masking.py");
  const std::int64_t size = std::stoi(arguments[0]);
  const int rank = std::stoi(arguments[1]);
  const int count = std::stoi(arguments[2]);
  const bool is_single = arguments[3] == "float32";
  const Table table =
      generate({}, {.example = Example::low_rank,
                    .rows = size,
                    .columns = size,
                    .rank = rank,
                    .known = 0.5,
                    .noise = 0,
                    .precision = is_single ? Precision::float32 : Precision::float64})
          .table;
  const MaskKey key = mask({}, {.vector_count = count}, table).key;
  const Context context{.device = arguments[5] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu};
  const AlsSettings settings{.rank = rank + count, .tolerance = std::stod(arguments[4])};
  const int runs = std::stoi(arguments[6]);
  if (is_single) {
    time_round_trip(context, std::get<DenseMatrix<float>>(table.values), key, settings, runs);
  } else {
    time_round_trip(context, std::get<DenseMatrix<double>>(table.values), key, settings, runs);
  }
}

}  // namespace gapless

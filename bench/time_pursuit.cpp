// Times principal component pursuit on a float32 matrix of low rank, with spikes in 5% of its
// cells and holes in 10%.
//
//   gapless_time_pursuit ROWS COLUMNS RANK NOISE TOLERANCE cpu|cuda
//
// Prints one JSON object. The time is that of a warm run, with the cells on the device.
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>

#include "backends/open_device.hpp"
#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "gapless/error.hpp"
#include "kernels/mirror.hpp"
#include "program.hpp"
#include "pursuit/solver.hpp"

namespace gapless {

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 6) {
    throw Error(ErrorKind::bad_option, "give ROWS COLUMNS RANK NOISE TOLERANCE cpu|cuda");
  }
  const std::int64_t rows = std::stoll(arguments[0]);
  const std::int64_t columns = std::stoll(arguments[1]);
  const int rank = std::stoi(arguments[2]);
  const double noise = std::stod(arguments[3]);
  const Context context{.device = arguments[5] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu};

  LowRankPart truth{{rows, rank, {}}, {columns, rank, {}}, 1 / std::sqrt(rank)};
  for (DenseMatrix<float>* factor : {&truth.left, &truth.right}) {
    const Random random(0, factor == &truth.left ? 0 : 1);
    for (std::int64_t at = 0; at < factor->rows * rank; ++at) {
      factor->values.push_back(static_cast<float>(random.normal(at)));
    }
  }
  std::vector<float> cells(rows * columns);
  const Random fate(0, 2);
  const Random size(0, 3);
  parallel_ranges(thread_count(context), rows * columns, 1 << 16, [&](auto begin, auto end) {
    for (std::int64_t at = begin; at < end; ++at) {
      const double draw = fate.uniform(at);
      const double error = (draw < 0.05 ? 10 : noise) * (2 * size.uniform(at) - 1);
      cells[at] =
          draw > 0.9 ? hole<float> : static_cast<float>(truth(at / columns, at % columns) + error);
    }
  });

  const auto device = open_device(context, 0);
  const Mirror<float> values(*device, cells);
  const StridedCells strided{values.data(), nullptr, rows, columns, columns};
  pursue_on(context, *device, {.max_iterations = 2}, strided);
  const auto start = std::chrono::steady_clock::now();
  const LowRankPart part =
      pursue_on(context, *device, {.noise = noise, .tolerance = std::stod(arguments[4])}, strided);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  double error = 0;
  double squares = 0;
  for (std::int64_t at = 0; at < rows * columns; at += 101) {
    const double expected = truth(at / columns, at % columns);
    error += std::pow(part(at / columns, at % columns) - expected, 2);
    squares += expected * expected;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(R"({{"seconds": {:.3f}, "iterations": {}, "rank": {}, "error": {:.1e}, )"
             R"("input_mb": {}, "device_mb": {}, "process_mb": {}}})"
             "\n",
             took.count(), part.iterations, part.rank(), std::sqrt(error / squares),
             cells.size() * sizeof(float) >> 20, device->peak_bytes() >> 20, usage.ru_maxrss >> 10);
}

}  // namespace gapless

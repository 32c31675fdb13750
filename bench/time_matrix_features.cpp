// Times the features of made-up matrices, and checks a GPU's against the CPU's.
//
//   gapless_time_matrix_features cpu|cuda THREADS FOLDER|- SHAPE:NONZEROS...
//
// The shapes are banded, random, stencil, skewed, dense and row. Prints one JSON object for each,
// with median times. FOLDER gets the last matrix.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>

#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "kernels/mirror.hpp"
#include "matrix_features/device_features.hpp"
#include "program.hpp"
#include "seconds_of.hpp"

namespace gapless {
namespace {

constexpr int per_row = 25;

std::vector<std::int64_t> starts_of(const std::string& shape, std::int64_t nonzeros) {
  if (shape == "row") return {0, nonzeros};
  const std::int64_t length = shape == "dense" ? std::llround(std::sqrt(nonzeros)) : per_row;
  const std::int64_t rows = nonzeros / length;
  const Random random(0, 1);
  std::vector<std::int64_t> starts{0};
  while (starts.back() < nonzeros) {
    const double pareto = 4 / std::pow(random.uniform(starts.size()), 0.9) - 4;
    const std::int64_t own =
        shape == "skewed" ? std::min(static_cast<std::int64_t>(pareto), rows / 4) : length;
    starts.push_back(std::min(nonzeros, starts.back() + own));
  }
  return starts;
}

/// A banded row has its columns among the 2,000 from the diagonal on, and wraps round at the end.
SparseMatrix make_matrix(const std::string& shape, std::int64_t nonzeros) {
  SparseMatrix matrix{.row_starts = starts_of(shape, nonzeros)};
  matrix.rows = std::ssize(matrix.row_starts) - 1;
  matrix.columns = shape == "row" ? nonzeros : matrix.rows;
  matrix.column_indices.resize(nonzeros);
  matrix.values.assign(nonzeros, 1);
  const Random random(0, 0);
  const std::int64_t width = shape == "banded" ? 2000 : matrix.columns;
  const bool is_full = shape == "row" || shape == "dense";
  const bool is_stencil = shape == "stencil";
  parallel_ranges(thread_count({}), matrix.rows, 1 << 8, [&](std::int64_t top, std::int64_t end) {
    for (std::int64_t row = top; row < end; ++row) {
      const std::int64_t first = matrix.row_starts[row];
      const std::span own(matrix.column_indices.data() + first, matrix.row_starts[row + 1] - first);
      if (is_full) {
        std::iota(own.begin(), own.end(), 0);
        continue;
      }
      for (std::int64_t at = 0; at < std::ssize(own); ++at) {
        own[at] = is_stencil ? at / 5 * 1995
                             : static_cast<std::int64_t>(random.uniform(first + at) *
                                                         (width - std::ssize(own) + 1));
      }
      std::ranges::sort(own);
      for (std::int64_t at = 0; at < std::ssize(own); ++at) {
        own[at] = (row + own[at] + at) % matrix.columns;
      }
      std::ranges::rotate(own, std::ranges::min_element(own));
    }
  });
  return matrix;
}

template <class T>
void save(const std::string& path, const std::vector<T>& values) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

void time_case(const Context& context, const std::string& name, const SparseMatrix& matrix) {
  const std::unique_ptr<Device> device = open_device(context, 0);
  const Mirror<std::int64_t> starts(*device, matrix.row_starts);
  const Mirror<std::int32_t> columns(*device, matrix.column_indices);
  const Mirror<double> values(*device, matrix.values);
  const SparsePattern stored{
      {matrix.rows, starts.data(), columns.data(), values.data(), std::ssize(matrix.values)},
      matrix.columns};
  const auto names = matrix_scalar_names().begin();
  const MatrixFeatureOptions statistics{.only = {names, names + 33}};
  const MatrixFeatureOptions storage{.only = {names + 35, matrix_scalar_names().end()}};
  const MatrixFeatureOptions picture{.only = {"density_normalized"}, .max_size = 256};

  // A GPU is timed with the matrix in its memory, and a CPU with the checks of its input.
  std::string times;
  std::string scalars;
  const auto time = [&](const char* part, int runs, const MatrixFeatureOptions& options) {
    MatrixFeatures found;
    const double seconds = median_seconds(runs, [&] {
      found = device->is_host() ? matrix_features(context, options, matrix)
                                : device_features(context, options, *device, stored, {});
    });
    times += fmt::format(R"("{}": {}, )", part, seconds);
    const MatrixFeatures on_cpu =
        device->is_host() ? found : matrix_features({.device = DeviceKind::cpu}, options, matrix);
    for (std::size_t at = 0; at < found.scalars.size(); ++at) {
      const Feature& scalar = found.scalars[at];
      const double expected = on_cpu.scalars[at].value;
      if (!(std::abs(scalar.value - expected) <= 1e-11 * std::max(expected, 1.0))) {
        throw std::runtime_error(
            fmt::format("{} is {}, not {}", scalar.name, scalar.value, expected));
      }
      scalars +=
          fmt::format(R"({}"{}": {})", scalars.empty() ? "" : ", ", scalar.name, scalar.value);
    }
    if (!found.pyramids.empty() && !found.pyramids[0].levels.empty() &&
        found.pyramids[0].levels[0].values != on_cpu.pyramids[0].levels[0].values) {
      throw std::runtime_error("the pictures differ");
    }
  };
  time("statistics", 11, statistics);
  time("storage", 3, storage);
  time("picture", 3, picture);
  if (device->is_host()) time("cache", 3, {.only = {"cache_load_rate"}});
  fmt::print("{{\"case\": \"{}\", {}\"features\": {{{}}}}}\n", name, times, scalars);
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 4) throw std::runtime_error("see the head of time_matrix_features.cpp");
  const Context context{.device = arguments[0] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[1])};
  for (const std::string& name : std::span(arguments).subspan(3)) {
    const std::size_t colon = name.find(':');
    const SparseMatrix matrix =
        make_matrix(name.substr(0, colon), std::llround(std::stod(name.substr(colon + 1))));
    time_case(context, name, matrix);
    if (arguments[2] == "-") continue;
    save(arguments[2] + "/starts.int64", matrix.row_starts);
    save(arguments[2] + "/columns.int32", matrix.column_indices);
  }
}

}  // namespace gapless

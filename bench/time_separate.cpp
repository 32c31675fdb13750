// Times constrained robust PCA in float32, with the columns and vectors already on the device.
//
//   gapless_time_separate COLUMNS VECTORS LENGTH cpu|cuda THREADS ITERATIONS TOLERANCE CLEAN
//
// The files hold raw floats, one vector after another. Prints one JSON object, and leaves the clean
// parts for the caller to check.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "backends/open_device.hpp"
#include "gapless/error.hpp"
#include "program.hpp"
#include "robust/device_dictionary.hpp"
#include "seconds_of.hpp"

namespace gapless {
namespace {

constexpr int runs = 9;

std::vector<float> read_floats(const std::string& path) {
  std::vector<float> floats(std::filesystem::file_size(path) / sizeof(float));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(floats.data()), std::ssize(floats) * sizeof(float));
  return floats;
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 8) throw Error(ErrorKind::bad_option, "run this through bench/run.py");
  const std::int64_t length = std::stoll(arguments[2]);
  const Context context{.device = arguments[3] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[4])};
  const SeparationOptions options{.alpha = 1.28 / std::sqrt(length),
                                  .tolerance = std::stod(arguments[6]),
                                  .max_iterations = std::stoi(arguments[5])};
  const auto device = open_device(context, 0);
  const Buffer<float> columns(*device, read_floats(arguments[0]));
  const Buffer<float> values(*device, read_floats(arguments[1]));
  const Buffer<float> clean(*device, values.size());

  DeviceDictionary<float> dictionary(*device, length);
  const auto preparing = seconds_of(
      runs, [&] { dictionary.prepare(columns.data(), static_cast<int>(columns.size() / length)); });
  std::vector<Optimality> results;
  const auto solving = seconds_of(runs, [&] {
    results = dictionary.separate(context, options,
                                  {values.data(), clean.data(), values.size() / length});
  });
  std::ofstream(arguments[7], std::ios::binary)
      .write(reinterpret_cast<const char*>(clean.download().data()), clean.size() * sizeof(float));
  fmt::print("{{\"prepare_seconds\": {}, \"seconds\": {}, \"iterations\": {}}}\n", preparing,
             solving, results[0].iterations);
}

}  // namespace gapless

// Times a sparse fit from unsorted entries in a device's memory to the factors.
//
//   gapless_time_sparse FOLDER ROWS COLUMNS RANK cpu|cuda THREADS RUNS TRIAL...
//
// FOLDER has the raw arrays rows.i32, columns.i32 and values.f32, and the cells to test on as
// test-rows.i32 and so on. A trial is METHOD,RIDGE,SWEEPS, and prints one line of JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "gapless/error.hpp"
#include "lowrank/solver.hpp"
#include "program.hpp"

namespace gapless {
namespace {

using Clock = std::chrono::steady_clock;

template <class T>
std::vector<T> read_array(const std::string& path) {
  std::vector<T> array(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(array.data()), std::ssize(array) * std::int64_t{sizeof(T)});
  return array;
}

struct HostEntries {
  explicit HostEntries(const std::string& prefix)
      : rows(read_array<std::int32_t>(prefix + "rows.i32")),
        columns(read_array<std::int32_t>(prefix + "columns.i32")),
        values(read_array<float>(prefix + "values.f32")) {}

  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> columns;
  std::vector<float> values;
};

struct DeviceEntries {
  DeviceEntries(Device& device, const HostEntries& host)
      : rows(device, host.rows), columns(device, host.columns), values(device, host.values) {}

  [[nodiscard]] Triplets<float> view() const {
    return {values.size(), rows.data(), columns.data(), values.data()};
  }

  Buffer<std::int32_t> rows;
  Buffer<std::int32_t> columns;
  Buffer<float> values;
};

double test_error(Device& device, const FactorPair<float>& factors, const HostEntries& test) {
  const auto fetched = [&](Lines<float> lines) {
    std::vector<float> host(lines.size());
    device.download(host.data(), lines.data, host.size() * sizeof(float));
    return host;
  };
  const std::vector<float> left = fetched(factors[Side::rows]);
  const std::vector<float> right = fetched(factors[Side::columns]);
  const std::int64_t width = factors[Side::rows].width;
  double squares = 0;
  for (std::size_t cell = 0; cell < test.values.size(); ++cell) {
    const float* row = &left[test.rows[cell] * width];
    const double estimate =
        std::inner_product(row, row + width, &right[test.columns[cell] * width], 0.0);
    squares += std::pow(estimate - test.values[cell], 2);
  }
  return std::sqrt(squares / static_cast<double>(test.values.size()));
}

AlsSettings settings_of(const std::string& trial, int rank) {
  const std::map<std::string, AlsStep> steps{{"als", AlsStep::automatic},
                                             {"sgd", AlsStep::stochastic}};
  std::istringstream text(trial);
  std::string method;
  std::getline(text, method, ',');
  AlsSettings settings{.rank = rank, .step = steps.at(method)};
  char comma = 0;
  text >> settings.ridge >> comma >> settings.max_sweeps;
  return settings;
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 8) throw Error(ErrorKind::bad_option, "run this through bench/run.py");
  const HostEntries given(arguments[0] + "/");
  const HostEntries test(arguments[0] + "/test-");
  const Context context{.device = arguments[4] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[5])};
  const auto device = open_device(context, 0);
  for (const std::string& trial : std::span(arguments).subspan(7)) {
    const AlsSettings settings = settings_of(trial, std::stoi(arguments[3]));
    std::vector<double> seconds;
    AlsOutcome outcome;
    double error = 0;
    for (int runs = std::stoi(arguments[6]); runs > 0; --runs) {
      auto entries = std::make_unique<DeviceEntries>(*device, given);
      const auto start = Clock::now();
      StoredLines<float> rows(*device, entries->view(), std::stoll(arguments[1]));
      entries.reset();
      Solver<float> solver(context, *device, std::move(rows), std::stoll(arguments[2]));
      FactorPair<float> factors = solver.new_factors(settings);
      outcome = solver.fit(settings, factors);  // It ends by reading a result back.
      seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
      if (runs == 1) error = test_error(*device, factors, test);
    }
    fmt::print(
        "{{\"trial\": \"{}\", \"seconds\": [{:.4g}], \"sweeps\": {}, \"test_rmse\": {:.5f}, "
        "\"peak_bytes\": {}}}\n",
        trial, fmt::join(seconds, ", "), outcome.sweeps, error, device->peak_bytes());
  }
}

}  // namespace gapless

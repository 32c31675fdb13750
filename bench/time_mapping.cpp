// Times the sum of float32 values into targets, and checks every result.
//
//   gapless_time_mapping cpu|cuda THREADS,... FOLDER|- SOURCES:TARGETS:POWER[:float64|:weights]...
//
// A source's target is TARGETS times a uniform number to the POWER. Prints one JSON object for
// each case and number of threads, with median times. FOLDER gets the last case's input.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "mapping/device_mapping.hpp"
#include "program.hpp"
#include "seconds_of.hpp"

namespace gapless {
namespace {

/// Up to the first word that is no number.
std::vector<double> numbers_in(const std::string& text) {
  std::vector<double> numbers;
  std::istringstream stream(text);
  for (double number = 0; stream >> number; stream.ignore()) numbers.push_back(number);
  return numbers;
}

template <class T>
struct Case {
  Case(std::int64_t sources, std::int32_t targets, double power, bool is_weighted)
      : to(sources),
        weights(is_weighted ? sources : 0),
        values(sources),
        sums(targets),
        rules{sources, targets, to, {}, weights} {
    const Random random(0, 0);
    parallel_ranges(thread_count({}), sources, 1 << 16, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t at = begin; at < end; ++at) {
        to[at] = static_cast<std::int32_t>(std::pow(random.uniform(2 * at), power) * targets);
        values[at] = static_cast<T>(random.uniform(2 * at + 1));
        if (is_weighted) weights[at] = random.uniform(2 * sources + at);
      }
    });
    serial_seconds = median_seconds(1, [&] {
      for (std::int64_t at = 0; at < sources; ++at)
        sums[to[at]] += is_weighted ? weights[at] * values[at] : values[at];
    });
  }

  void check(const std::vector<T>& results) {
    for (std::size_t at = 0; at < sums.size(); ++at) {
      const double off = std::abs(results[at] - sums[at]) / std::max(sums[at], 1e-30);
      if (!(off < (sizeof(T) == 4 ? 1e-4 : 1e-10)))
        throw Error(ErrorKind::system, fmt::format("target {} is wrong", at));
      error = std::max(error, off);
    }
  }

  std::vector<std::int32_t> to;
  std::vector<double> weights;
  std::vector<T> values;
  std::vector<double> sums;
  Rules rules;
  double serial_seconds = 0;
  double error = 0;
};

template <class T>
std::string time_on_cpu(const Context& context, Case<T>& input) {
  std::vector<T> results(input.rules.targets);
  const double seconds = median_seconds(
      3, [&] { map_values(context, input.rules, Vectors<T>{input.values, results}); });
  input.check(results);
  return fmt::format(R"("once": {})", seconds);
}

/// Each call ends with a wait for the GPU. Copies are from and to ordinary host memory.
template <class T>
std::string time_on_gpu(const Context& context, Case<T>& input) {
  const auto device = open_device(context, 0);
  Buffer<T> values(*device, input.values);
  Buffer<T> results(*device, input.rules.targets);
  std::vector<T> host(input.rules.targets);
  std::string fields;
  for (const Walk walk : {Walk::fastest, Walk::racy}) {
    std::unique_ptr<DeviceMapping> mapping;
    const double loading = median_seconds(1, [&] {
      mapping = std::make_unique<DeviceMapping>(*device, context.threads, input.rules,
                                                value_type<T>, walk);
    });
    results.zero();
    const auto apply = [&] { mapping->apply(values.data(), results.data(), 1); };
    const double seconds = median_seconds(11, apply);
    input.check(results.download());
    const double with_copies = median_seconds(1, [&] {
      values.upload(input.values);
      apply();
      host = results.download();
    });
    fields +=
        fmt::format(R"({0}"{1}": {2:.4g}, "{1}_loading": {3:.4g}, "{1}_with_copies": {4:.4g})",
                    fields.empty() ? "" : ", ", walk == Walk::racy ? "racy" : "prepared", seconds,
                    loading, with_copies);
  }
  return fields;
}

template <class T>
void write_raw(const std::string& path, const std::vector<T>& array) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(array.data()),
             std::ssize(array) * std::streamsize{sizeof(T)});
}

template <class T>
void time_case(const std::vector<std::string>& arguments, const std::string& name,
               bool is_weighted) {
  const bool is_gpu = arguments[0] == "cuda";
  const std::vector<double> sizes = numbers_in(name);
  Case<T> input(static_cast<std::int64_t>(sizes.at(0)), static_cast<std::int32_t>(sizes.at(1)),
                sizes.at(2), is_weighted);
  for (const double threads : numbers_in(arguments[1])) {
    const Context context{.device = is_gpu ? DeviceKind::cuda : DeviceKind::cpu,
                          .threads = static_cast<int>(threads)};
    const std::string times = is_gpu ? time_on_gpu(context, input) : time_on_cpu(context, input);
    fmt::print(R"({{"case": "{}", "threads": {}, {}, "serial": {:.4g}, "error": {:.2g}}})"
               "\n",
               name, context.threads, times, input.serial_seconds, input.error);
    std::fflush(stdout);
  }
  if (arguments[2] == "-") return;
  write_raw(arguments[2] + "/to.int32", input.to);
  write_raw(arguments[2] + "/values.float32", input.values);
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 4)
    throw Error(ErrorKind::bad_option, "run this through bench/scatter_sums.py");
  for (const std::string& name : std::span(arguments).subspan(3)) {
    if (name.ends_with(":float64")) {
      time_case<double>(arguments, name, false);
    } else {
      time_case<float>(arguments, name, name.ends_with(":weights"));
    }
  }
}

}  // namespace gapless

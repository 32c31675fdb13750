// Advises on made-up matrices and times every format, as `features --measure` does.
//
//   gapless_time_products DEVICE,DEVICE FOLDER|- MATRIX...
//
// A device is cpu, one-thread or cuda. A matrix is FAMILY:SEED[:NONZEROS], or OUTER.mtx:INNER.mtx
// for a Kronecker product. Prints a JSON object for each matrix and device. A folder gets the last
// matrix and its product, as raw arrays.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "advice/advise.hpp"
#include "advice/cost_model.hpp"
#include "advice/device_csr.hpp"
#include "backends/open_device.hpp"
#include "core/require.hpp"
#include "gapless/feature_files.hpp"
#include "program.hpp"
#include "sparse_families.hpp"

namespace gapless {
namespace {

std::vector<std::string> parts_of(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

SparseMatrix pattern_named(const std::string& name) {
  const std::vector<std::string> parts = parts_of(name, ':');
  require_option(parts.size() >= 2, name + " is neither FAMILY:SEED nor OUTER.mtx:INNER.mtx");
  if (!parts[0].ends_with(".mtx")) {
    return make_pattern(parts[0], std::stoull(parts[1]),
                        parts.size() > 2 ? std::stod(parts[2]) : 0);
  }
  const auto read = [](const std::string& path) {
    return std::get<SparseMatrix>(read_structure({}, path, {}).content);
  };
  return kronecker_product(read(parts[0]), read(parts[1]));
}

void print_trial(const std::string& name, const ProductTraits& traits, const Advice& advice,
                 bool is_host) {
  std::vector<std::string> formats;
  for (const FormatCost& cost : advice.formats) {
    if (!cost.timing) continue;
    const auto timing = *cost.timing;
    std::vector<std::string> work;
    work.reserve(std::size(kinds_of_work));
    const ProductWork amounts = work_of(cost.format, traits, is_host);
    for (const auto& [kind, field] : kinds_of_work) {
      work.push_back(fmt::format(R"("{}": {:.5g})", kind, amounts.*field));
    }
    formats.push_back(
        fmt::format(R"("{}": {{"seconds": {:.4g}, "conversion": {:.4g}, "work": {{{}}}}})",
                    words::name(cost.format), timing.seconds, timing.conversion_seconds,
                    fmt::join(work, ", ")));
  }
  fmt::print(
      R"({{"matrix": "{}", "nonzeros": {:.0f}, "device": "{}", "advice": "{}", "formats": {{{}}}}})"
      "\n",
      name, traits.entries, is_host ? "cpu" : "cuda", words::name(advice.format),
      fmt::join(formats, ", "));
  std::fflush(stdout);
}

template <class T>
void save_raw(const std::string& path, const std::vector<T>& array) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T));
}

void save_product(const std::string& folder, Device& device, const SparseMatrix& pattern) {
  const auto counting = [](std::int64_t count) {
    std::vector<double> numbers(count);
    for (std::int64_t at = 0; at < count; ++at) numbers[at] = static_cast<double>(at % 1021 + 1);
    return numbers;
  };
  const DeviceCsr csr(device, pattern, counting(std::ssize(pattern.column_indices)));
  const Buffer<double> x(device, counting(pattern.columns));
  const Buffer<double> y(device, pattern.rows);
  device.products().multiply(csr.arrays(), x.data(), y.data());
  save_raw(folder + "/starts.int64", pattern.row_starts);
  save_raw(folder + "/columns.int32", pattern.column_indices);
  save_raw(folder + "/x.float64", x.download());
  save_raw(folder + "/y.float64", y.download());
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  require_option(arguments.size() >= 3, "give DEVICE,DEVICE FOLDER|- MATRIX...");
  Team devices;
  for (const std::string& kind : parts_of(arguments[0], ',')) {
    devices.push_back(open_device({.device = kind == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                                   .threads = kind == "one-thread" ? 1 : 0},
                                  0));
  }
  for (const std::string& name : std::span(arguments).subspan(2)) {
    const SparseMatrix pattern = pattern_named(name);
    const ProductTraits traits = find_traits({}, pattern);
    for (const auto& device : devices) {
      print_trial(name, traits, advise_on({}, *device, {.measure = true}, pattern, traits),
                  device->is_host());
    }
    if (arguments[1] != "-") save_product(arguments[1], *devices.back(), pattern);
  }
}

}  // namespace gapless

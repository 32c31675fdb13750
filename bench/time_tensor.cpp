// Times all features of a made-up tensor, whose entries come in no order.
//
//   gapless_time_tensor cpu|cuda THREADS FOLDER|- SIZExSIZE...:ENTRIES:POWER:signed|positive ...
//
// An index is its mode's size times a uniform number to the POWER. Prints one JSON object for each
// case: the median time with the input in the device's memory, the time of the public call, and
// the features. FOLDER gets the last case's indices.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/require.hpp"
#include "program.hpp"
#include "seconds_of.hpp"
#include "tensor_features/placed_tensor.hpp"
#include "tensor_features/statistics.hpp"

namespace gapless {
namespace {

SparseTensor made_up(const std::string& name) {
  SparseTensor tensor;
  std::istringstream stream(name);
  for (double size = 0; stream >> size;) {
    tensor.sizes.push_back(static_cast<std::int64_t>(size));
    if (stream.get() == ':') break;
  }
  double entries = 0;
  double power = 1;
  (stream >> entries).ignore() >> power;
  const double least_value = name.ends_with("signed") ? -1 : 1;
  tensor.values.resize(static_cast<std::size_t>(entries));
  tensor.indices.assign(tensor.sizes.size(), std::vector<std::int64_t>(tensor.values.size()));
  const auto draw = [&](std::int64_t begin, std::int64_t end) {
    for (std::size_t mode = 0; mode < tensor.sizes.size(); ++mode) {
      const Random random(1, mode);
      for (std::int64_t at = begin; at < end; ++at) {
        tensor.indices[mode][at] = std::pow(random.uniform(at), power) * tensor.sizes[mode];
      }
    }
    const Random random(2, 0);
    for (auto at = begin; at < end; ++at) tensor.values[at] = least_value + 2 * random.uniform(at);
  };
  parallel_ranges(thread_count({}), std::ssize(tensor.values), 1 << 16, draw);
  return tensor;
}

void save_indices(const std::string& folder, const SparseTensor& tensor) {
  std::ofstream file(folder + "/indices.int64", std::ios::binary);
  for (const std::vector<std::int64_t>& indices : tensor.indices) {
    file.write(reinterpret_cast<const char*>(indices.data()), std::ssize(indices) * 8);
  }
}

void time_case(const Context& context, const std::string& name, const SparseTensor& tensor) {
  TensorFeatures features;
  const double call = seconds_of([&] { features = tensor_features(context, {}, tensor); });
  const auto device = open_device(context, 0);
  const PlacedTensor placed(*device, tensor);
  std::vector<double> seconds = seconds_of(device->is_host() ? 1 : 7, [&] {
    const TensorTallies tallies =
        tally_tensor(context, *device, placed.resident(), {true, true, true});
    features.scalars = tensor_scalars(tensor.sizes, tallies);
  });
  std::ranges::sort(seconds);
  fmt::print(R"({{"case": "{}", "seconds": {:.4g}, "call": {:.4g}, "peak_bytes": {})", name,
             seconds[seconds.size() / 2], call, device->peak_bytes());
  for (const Feature& feature : features.scalars) {
    fmt::print(R"(, "{}": {})", feature.name, feature.value);
  }
  fmt::print("}}\n");
  std::fflush(stdout);
}

}  // namespace

void run(const std::vector<std::string>& arguments) {
  require_option(arguments.size() >= 4, "run this through bench/tensors.py");
  const Context context{.device = arguments[0] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[1])};
  for (const std::string& name : std::span(arguments).subspan(3)) {
    const SparseTensor tensor = made_up(name);
    time_case(context, name, tensor);
    if (arguments[2] != "-") save_indices(arguments[2], tensor);
  }
}

}  // namespace gapless

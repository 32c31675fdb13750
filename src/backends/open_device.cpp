#include "backends/open_device.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "backends/cpu/cpu.hpp"
#include "backends/cuda_library.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "gapless/devices.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

constexpr double gpu_start_seconds = 0.6;
constexpr double operations_per_core_second = 4e10;

std::vector<GpuInfo> usable_gpus() {
  Devices devices = list_devices();
  require_option(!devices.gpus.empty(), "cannot use CUDA: " + devices.why_no_gpu);
  return std::move(devices.gpus);
}

std::unique_ptr<Device> open_first_gpu(const Context& context) {
  if (!context.gpus.empty()) return open_gpu(context.gpus.front());
  const int ordinal = usable_gpus().front().ordinal;
  return load_cuda_library().open(ordinal);
}

}  // namespace

Devices list_devices() {
  Devices devices{thread_count({}), std::string(name_of(chosen_instructions())), {}, {}};
  try {
    devices.gpus = load_cuda_library().list_gpus();
  } catch (const Error& error) {
    devices.why_no_gpu = error.what();
  }
  return devices;
}

std::unique_ptr<Device> open_gpu(int ordinal) {
  require_option(std::ranges::count(usable_gpus(), ordinal, &GpuInfo::ordinal) > 0,
                 "there is no usable GPU cuda:" + std::to_string(ordinal) +
                     "; `gapless devices` lists those there are");
  return load_cuda_library().open(ordinal);
}

std::unique_ptr<Device> open_device(const Context& context, double operations) {
  if (context.device == DeviceKind::cuda) return open_first_gpu(context);
  const int threads = thread_count(context);
  const auto open_cpu = [&] { return open_cpu_device(threads, chosen_instructions()); };
  const double cpu_seconds = operations / (threads * operations_per_core_second);
  if (context.device == DeviceKind::cpu || cpu_seconds < gpu_start_seconds) return open_cpu();
  try {
    return open_first_gpu(context);
  } catch (const Error&) {
    return open_cpu();  // Left to choose, a GPU that is absent or taken is no error.
  }
}

Team open_team(const Context& context, double operations) {
  Team team;
  team.push_back(open_device(context, operations));
  if (team[0]->is_host()) return team;
  while (team.size() < context.gpus.size()) team.push_back(open_gpu(context.gpus[team.size()]));
  return team;
}

}  // namespace gapless

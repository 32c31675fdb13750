#include <fmt/core.h>

#include "command.hpp"
#include "gapless/devices.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

std::string text_of(const Devices& devices) {
  std::string text =
      line("cpu", words::counted(devices.cpu_threads, "thread") + ", " + devices.cpu_instructions);
  for (const GpuInfo& gpu : devices.gpus) {
    text += line(fmt::format("cuda:{}", gpu.ordinal),
                 fmt::format("{}, {:.0f} GiB, compute capability {:.1f}", gpu.name,
                             static_cast<double>(gpu.memory_bytes) / (1 << 30),
                             gpu.compute_capability / 10.0));
  }
  if (devices.gpus.empty()) text += line("cuda", "not available: " + devices.why_no_gpu);
  return text;
}

Json json_of(const Devices& devices) {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : devices.gpus) {
    gpus.push_back({{"device", "cuda:" + std::to_string(gpu.ordinal)},
                    {"name", gpu.name},
                    {"memory_bytes", gpu.memory_bytes},
                    {"compute_capability", gpu.compute_capability / 10.0}});
  }
  return {{"cpu", {{"threads", devices.cpu_threads}, {"instructions", devices.cpu_instructions}}},
          {"gpus", gpus},
          {"why_no_gpu", gpus.empty() ? Json(devices.why_no_gpu) : Json()}};
}

class ListDevices final : public Command {
 public:
  void declare(Parser& /*parser*/, Request& /*request*/) override {}

  Outcome run(const Request& request, Outputs& /*outputs*/) override {
    require_device(request.context);
    const Devices devices = list_devices();
    return {text_of(devices), json_of(devices)};
  }
};

}  // namespace

Commands device_commands() {
  return {{"devices", "List the CPU and the GPUs", std::make_shared<ListDevices>()}};
}

}  // namespace gapless::cli

#include "running.hpp"

#include <filesystem>

#include "gapless/devices.hpp"

namespace gapless::cli {

std::string title_of(const std::string& path) {
  return path == "-" ? "Standard input" : std::filesystem::path(path).filename().string();
}

ReportOptions report_options(const Request& request, const TableFile& file,
                             const std::vector<std::string>& warnings) {
  return {.title = title_of(request.paths.table),
          .warnings = warnings,
          .level = level_of(request),
          .first_number = file.first_number()};
}

void require_device(const Context& context) {
  if (context.device != DeviceKind::cuda) return;
  const Devices devices = list_devices();
  if (devices.gpus.empty()) {
    throw Error(ErrorKind::bad_option, "no GPU can be used: " + devices.why_no_gpu);
  }
}

}  // namespace gapless::cli

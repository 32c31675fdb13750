#include "fuzz/target.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace gapless::fuzz {
namespace {

struct ScratchFolder {
  ScratchFolder() { std::filesystem::create_directories(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("gapless-fuzz-" + std::to_string(::getpid()));
};

}  // namespace

const Context& context() {
  static const Context one_thread{.device = DeviceKind::cpu, .threads = 1, .memory = 256 << 20};
  return one_thread;
}

std::string scratch(const std::string& name) {
  static const ScratchFolder folder;
  return folder.path / name;
}

std::string as_file(std::string_view bytes, const std::string& name) {
  std::string path = scratch(name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string contents(const std::string& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::string written(const std::string& name,
                    const std::function<void(const std::string&, Outputs&)>& write) {
  Outputs outputs;
  write(scratch(name), outputs);
  outputs.commit();
  return contents(scratch(name));
}

unsigned take_choice(std::string_view& bytes) {
  if (bytes.empty()) return 0;
  const auto choice = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  return choice;
}

}  // namespace gapless::fuzz

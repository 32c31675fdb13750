#include "core/modules.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "core/require.hpp"

namespace gapless {
namespace {

std::string path_of(const std::string& file) {
  std::error_code ignored;
  const auto beside = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / file;
  return beside.is_absolute() && std::filesystem::exists(beside, ignored) ? beside.string() : file;
}

}  // namespace

const void* load_module(const Module& module) {
  // Never closed: objects and exceptions that it makes point into its code.
  void* handle = dlopen(path_of(module.file).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = handle != nullptr ? dlsym(handle, module.entry.c_str()) : nullptr;
  if (entry == nullptr) {
    throw Error(ErrorKind::bad_option, module.title + " did not load (" + dlerror() +
                                           "); build where " + module.needs +
                                           " is installed, and keep it beside the program");
  }
  const void* contents = reinterpret_cast<const void* (*)()>(entry)();
  const std::string version = *static_cast<const char* const*>(contents);
  require_option(version == GAPLESS_VERSION, module.file + " is of version " + version +
                                                 ", not " GAPLESS_VERSION "; rebuild it");
  return contents;
}

}  // namespace gapless

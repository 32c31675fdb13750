#include "backends/cuda_library.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "gapless/error.hpp"

namespace gapless {
namespace {

constexpr const char* library_name = "libgapless_cuda.so";

/// Beside the running program if it is there, else wherever the system's loader looks.
std::string library_path() {
  std::error_code ignored;
  const auto beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / library_name;
  return beside.is_absolute() && std::filesystem::exists(beside, ignored) ? beside.string()
                                                                          : library_name;
}

}  // namespace

const CudaLibrary& load_cuda_library() {
  // Never closed: devices and exceptions that it makes point into its code.
  void* handle = dlopen(library_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = handle != nullptr ? dlsym(handle, "gapless_cuda_library") : nullptr;
  if (entry == nullptr) {
    throw Error(ErrorKind::bad_option,
                std::string("the CUDA back end did not load (") + dlerror() +
                    "); build where nvcc 13 is installed, and keep it beside the program");
  }
  const CudaLibrary& library = *reinterpret_cast<decltype(&gapless_cuda_library)>(entry)();
  if (std::string(library.version) != GAPLESS_VERSION) {
    throw Error(ErrorKind::bad_option, std::string(library_name) + " is of version " +
                                           library.version +
                                           ", not " GAPLESS_VERSION "; rebuild it");
  }
  return library;
}

}  // namespace gapless

#include <cstdlib>
#include <string>

#include "backends/cpu/engine.hpp"
#include "gapless/error.hpp"

namespace gapless {

std::string_view name_of(Instructions instructions) {
  switch (instructions) {
    case Instructions::avx512:
      return "avx512";
    case Instructions::avx2:
      return "avx2";
    default:
      return "baseline";
  }
}

std::vector<Instructions> supported_instructions() {
  std::vector<Instructions> supported{Instructions::baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.push_back(Instructions::avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
      supported.push_back(Instructions::avx512);
    }
  }
#endif
  return supported;
}

Instructions chosen_instructions() {
  const std::vector<Instructions> supported = supported_instructions();
  const char* wanted = std::getenv("GAPLESS_SIMD");
  if (wanted == nullptr || *wanted == '\0') return supported.back();
  std::string names;
  for (const Instructions instructions : supported) {
    if (name_of(instructions) == wanted) return instructions;
    names.append(names.empty() ? "" : ", ").append(name_of(instructions));
  }
  throw Error(ErrorKind::bad_option, "GAPLESS_SIMD is '" + std::string(wanted) +
                                         "', but this processor offers only: " + names);
}

const RoutineSet& routines_for([[maybe_unused]] Instructions instructions) {
#ifdef __x86_64__
  if (instructions == Instructions::avx512) return avx512::routine_set;
  if (instructions == Instructions::avx2) return avx2::routine_set;
#endif
  return baseline::routine_set;
}

}  // namespace gapless

// A fuzz target gives a parser any bytes, and then uses what it read. It may throw `Error`; any
// other exception, a sanitizer's report, a long wait or a vast allocation is a fault.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"

namespace gapless::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  const char* name;
  Seeds (*seeds)();  ///< Sound inputs to start from.
  void (*read)(std::string_view bytes);
  /// Changes an input in a way that changes of single bytes seldom do. It may throw `Error`.
  std::string (*mutate)(std::string_view bytes, std::minstd_rand& random) = nullptr;
};

std::vector<Target> table_targets();
std::vector<Target> time_targets();
std::vector<Target> structure_targets();
std::vector<Target> network_targets();
std::vector<Target> stored_targets();
std::vector<Target> message_targets();
std::vector<Target> picture_targets();

/// One thread of the CPU, and a cap on memory.
const Context& context();

/// A path in a folder of this process.
std::string scratch(const std::string& name);
/// Writes a file there, and returns its path.
std::string as_file(std::string_view bytes, const std::string& name = "input");
std::string contents(const std::string& path);
/// The bytes that `write` gives to a path with that name.
std::string written(const std::string& name,
                    const std::function<void(const std::string&, Outputs&)>& write);

/// Takes the first byte off, so that the input also chooses options.
unsigned take_choice(std::string_view& bytes);

/// Lets a target go on after a refusal.
template <class Step>
bool is_accepted(const Step& step) try {
  step();
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace gapless::fuzz

// gapless_fuzz                       lists the targets
// gapless_fuzz TARGET FOLDER [...]   adds the target's seeds to FOLDER, and fuzzes from there
// gapless_fuzz TARGET FILE...        tries just those inputs
// Options go to libFuzzer.
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/target.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace gapless::fuzz {
namespace {

Target chosen{};

std::vector<Target> all_targets() {
  std::vector<Target> targets;
  for (const auto family : {table_targets, time_targets, structure_targets, network_targets,
                            picture_targets, stored_targets, message_targets}) {
    for (const Target& target : family()) targets.push_back(target);
  }
  return targets;
}

void choose(std::string_view name) {
  for (const Target& target : all_targets()) {
    if (target.name == name) chosen = target;
  }
  if (chosen.name != nullptr) return;
  for (const Target& target : all_targets()) std::cout << target.name << '\n';
  std::exit(name.empty() ? 0 : 2);
}

/// A seed that is refused would leave the parser's depths untried, so that ends the program.
void sow(const std::filesystem::path& folder) {
  int number = 0;
  for (const std::string& seed : chosen.seeds()) {
    std::ofstream(folder / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
    chosen.read(seed);
  }
}

std::string_view text_at(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  char** words = *arguments;
  choose(*count > 1 ? words[1] : "");
  if (*count > 2 && std::filesystem::is_directory(words[2])) sow(words[2]);
  words[1] = words[0];
  ++*arguments;
  --*count;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto start = std::chrono::steady_clock::now();
  is_accepted([&] { chosen.read(text_at(data, size)); });
  // Two lines may rightly ask for millions of rows. Breeding from them would take all the time.
  const bool is_kept = std::chrono::steady_clock::now() - start < std::chrono::milliseconds(250);
  return is_kept ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  std::string changed;
  if (chosen.mutate != nullptr && random() % 2 == 0 &&
      is_accepted([&] { changed = chosen.mutate(text_at(data, size), random); })) {
    return changed.copy(reinterpret_cast<char*>(data), room);
  }
  return LLVMFuzzerMutate(data, size, room);
}

/// The linker sends the library's checksums here. All are 0, so that a changed file passes them.
extern "C" unsigned long __wrap_crc32_z(unsigned long /*before*/, const unsigned char* /*bytes*/,
                                        std::size_t /*size*/) {
  return 0;
}

}  // namespace gapless::fuzz

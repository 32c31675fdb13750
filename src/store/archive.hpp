// The container of a model file. It knows nothing of models, so a new method adds entries and
// leaves the layout alone:
//
//   8 bytes  "GAPLESS\0"      4 bytes  version      8 bytes  size of the manifest
//   4 bytes  CRC-32 of the manifest    the manifest, as JSON    the arrays that it lists
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/input.hpp"
#include "io/output.hpp"

namespace gapless {

struct Archive {
  std::map<std::string, std::string> words;  ///< In the manifest, so never a user's text.
  std::map<std::string, double> numbers;     ///< In the manifest, so finite.
  std::map<std::string, std::vector<double>> arrays;
  std::map<std::string, std::vector<float>> floats;
  std::map<std::string, std::vector<std::string>> texts;  ///< Any bytes.
};

void write_archive(const Archive& archive, Output& output);
Archive read_archive(const Input& input);

[[noreturn]] void reject_as_damaged(const Input& input, const std::string& cause);
[[noreturn]] void reject_as_newer(const Input& input, const std::string& cause);

}  // namespace gapless

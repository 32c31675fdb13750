// The container of a model or a key. It knows nothing of either, so a new method adds entries and
// leaves the layout alone:
//
//   8 bytes  the kind's magic 4 bytes  version      8 bytes  size of the manifest
//   4 bytes  CRC-32 of the manifest    the manifest, as JSON    the arrays that it lists
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace gapless {

/// What a file holds, and how messages speak of it.
struct ArchiveKind {
  std::string_view magic;  ///< Eight bytes.
  const char* noun;
  const char* if_foreign;  ///< What to do about a file of another kind.
  const char* if_damaged;
};

constexpr ArchiveKind model_archive{
    {"GAPLESS\0", 8},
    "model",
    "give a file that `gapless fill --save` wrote, and then the table",
    "copy it again, or make it anew with `gapless fill --save`"};

/// A file of some kind, as it is read.
struct ArchiveInput {
  Input input;
  ArchiveKind kind;

  [[noreturn]] void reject_as_damaged(const std::string& cause) const;
  [[noreturn]] void reject_as_newer(const std::string& cause) const;
};

struct Archive {
  std::map<std::string, std::string> words;  ///< In the manifest, so never a user's text.
  std::map<std::string, double> numbers;     ///< In the manifest, so finite.
  std::map<std::string, std::vector<double>> arrays;
  std::map<std::string, std::vector<float>> floats;
  std::map<std::string, std::vector<std::string>> texts;  ///< Any bytes.
};

void write_archive(const ArchiveKind& kind, const Archive& archive,
                   const std::function<void(std::string_view)>& write);
Archive read_archive(const ArchiveInput& source);

}  // namespace gapless

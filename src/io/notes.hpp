// What readers tell `inspect`: how they took a file, and which options would suit it.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/files.hpp"

namespace gapless {

struct Notes {
  /// `name` is a key for JSON, such as "time_zone", and `text` is for people. A later fact
  /// replaces one of the same name.
  void tell(const std::string& name, std::string text) {
    std::erase_if(facts, [&](const auto& fact) { return fact.first == name; });
    facts.emplace_back(name, std::move(text));
  }
  /// Words that the file reads without, but is better filled with: {"--step", "5m"}.
  void suggest(const std::vector<std::string>& words) {
    options.insert(options.end(), words.begin(), words.end());
  }

  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<std::string> options;
};

/// The likeliest answer to a doubt, as words of a command line and as what they do.
struct Remedy {
  std::vector<std::string> words;
  std::function<void(ReadOptions&)> apply;
};

/// A refusal that an option settles. `inspect` reports it, and reads again with the remedy.
class Doubt : public Error {
 public:
  /// `place` is from `Input::locate` or `Input::name`.
  Doubt(const std::string& place, const std::string& cause, Remedy remedy)
      : Error(ErrorKind::bad_input, place + ": " + cause), remedy_(std::move(remedy)) {}

  [[nodiscard]] const Remedy& remedy() const { return remedy_; }

 private:
  Remedy remedy_;
};

}  // namespace gapless

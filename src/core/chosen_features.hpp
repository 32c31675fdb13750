#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gapless/error.hpp"

namespace gapless {

/// The features that a caller asked for, so that work for the others can be left out.
class ChosenFeatures {
 public:
  /// An empty `only` means all. `kind` is such as "a matrix", and `known` lists its features.
  ChosenFeatures(std::vector<std::string> only, const std::vector<std::string>& known,
                 const std::string& kind)
      : only_(std::move(only)) {
    const auto unknown = std::find_if(only_.begin(), only_.end(), [&](const std::string& name) {
      return std::find(known.begin(), known.end(), name) == known.end();
    });
    if (unknown == only_.end()) return;
    std::string list;
    for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
    throw Error(ErrorKind::bad_option,
                "'" + *unknown + "' is no feature of " + kind + "; choose from " + list);
  }

  [[nodiscard]] bool has(std::string_view name) const {
    return only_.empty() || std::find(only_.begin(), only_.end(), name) != only_.end();
  }

  [[nodiscard]] bool has_any(std::initializer_list<std::string_view> names) const {
    return std::any_of(names.begin(), names.end(), [&](auto name) { return has(name); });
  }

 private:
  std::vector<std::string> only_;
};

}  // namespace gapless

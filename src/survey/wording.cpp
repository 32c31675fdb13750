#include "survey/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gapless {

std::string name_of(const std::vector<std::string>& labels, std::int64_t index) {
  return labels.empty() ? std::to_string(index + 1) : "'" + labels[index] + "'";
}

std::string Mentions::text(std::string_view noun, const std::vector<std::string>& labels) const {
  std::string names = name_of(labels, first_[0]);
  if (count_ == 1) return fmt::format("{} {}", noun, names);
  const std::int64_t named = std::min<std::int64_t>(count_, std::ssize(first_));
  for (std::int64_t index = 1; index < named; ++index) {
    names += ", ";
    names += name_of(labels, first_[index]);
  }
  return fmt::format("{} ({}{})", counted(count_, noun), names, named < count_ ? ", ..." : "");
}

}  // namespace gapless

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gapless {

/// Numbers labels in the order in which they are first seen.
class LabelIndex {
 public:
  std::int32_t add(std::string_view label);
  [[nodiscard]] std::optional<std::int32_t> find(std::string_view label) const;

  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(labels_.size()); }

 private:
  static constexpr std::int32_t vacant = -1;

  [[nodiscard]] std::size_t slot_of(std::string_view label) const;

  std::vector<std::string> labels_;
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(16, vacant);
  std::int32_t last_ = vacant;
  std::int32_t stride_ = 0;
};

}  // namespace gapless

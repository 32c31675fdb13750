#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace gapless::report {

/// Markup. Any string that becomes one is escaped, so a label from a file can only ever be text.
class Html {
 public:
  Html() = default;
  template <std::convertible_to<std::string_view> Text>
  Html(const Text& text) : markup_(escaped(text)) {}

  /// For markup that holds nothing from outside the program.
  static Html trusted(std::string markup);

  [[nodiscard]] const std::string& markup() const { return markup_; }

  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) {
    first += second;
    return first;
  }

 private:
  static std::string escaped(std::string_view text);

  std::string markup_;
};

/// `opening` is a tag with its attributes, such as `p class="note"`, and is trusted.
Html element(std::string_view opening, const Html& content = {});

}  // namespace gapless::report

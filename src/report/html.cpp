#include "report/html.hpp"

#include <fmt/core.h>

#include <utility>

#include "gapless/words.hpp"

namespace gapless::report {

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

std::string Html::escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  std::string markup;
  for (const char letter : words::printable(text)) {
    if (special.find(letter) == std::string_view::npos) {
      markup += letter;
    } else {
      markup += fmt::format("&#{};", int{letter});
    }
  }
  return markup;
}

Html element(std::string_view opening, const Html& content) {
  const std::string_view tag = opening.substr(0, opening.find(' '));
  return Html::trusted(fmt::format("<{}>{}</{}>", opening, content.markup(), tag));
}

}  // namespace gapless::report

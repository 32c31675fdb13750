#include "report/picture.hpp"

#include <cstdint>

namespace gapless::report {
namespace {

std::string in_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view three = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (std::size_t at = 0; at < three.size(); ++at)
      bits |= std::uint8_t(three[at]) << (16 - 8 * at);
    for (std::size_t at = 0; at < 4; ++at) {
      text += at <= three.size() ? digits[bits >> (18 - 6 * at) & 63] : '=';
    }
  }
  return text;
}

}  // namespace

Html picture(std::string_view png, std::string_view caption) {
  const Html image =
      Html::trusted(R"(<img alt="" src="data:image/png;base64,)" + in_base64(png) + R"(">)");
  return element(R"(figure class="picture")", image + element("figcaption", caption));
}

}  // namespace gapless::report

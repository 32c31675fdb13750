#include "pictures/netpbm.hpp"

#include <algorithm>
#include <charconv>

#include "kernels/planes.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

[[noreturn]] void reject(const std::string& cause) {
  reject_image("the PGM or PPM image is damaged (" + cause + "); restore it or remove it");
}

void skip_comment(std::string_view& rest) {
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

std::uint32_t take_number(std::string_view& rest) {
  for (skip_comment(rest); !rest.empty() && is_space(rest.front()); skip_comment(rest)) {
    rest.remove_prefix(1);
  }
  if (rest.empty()) reject("it is cut short");
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc{}) reject("a number should stand at " + excerpt(rest.substr(0, 12)));
  rest.remove_prefix(stop - rest.data());
  return number;
}

std::uint32_t take_big_endian(std::string_view& rest, int bytes) {
  std::uint32_t number = 0;
  for (const char byte : rest.substr(0, bytes)) number = number << 8 | std::uint8_t(byte);
  rest.remove_prefix(bytes);
  return number;
}

}  // namespace

bool is_netpbm(std::string_view bytes) {
  return bytes.size() > 2 && is_one_of(bytes.substr(0, 2), {"P2", "P3", "P5", "P6"}) &&
         (is_space(bytes[2]) || bytes[2] == '#');
}

Decoded decode_netpbm(std::string_view bytes) {
  const bool is_text = bytes[1] < '5';
  const Pixels pixels = bytes[1] == '3' || bytes[1] == '6' ? Pixels::rgb : Pixels::grey;
  std::string_view rest = bytes.substr(2);
  const std::uint32_t width = take_number(rest);
  const ImageShape shape = checked_shape(width, take_number(rest), pixels);
  const std::uint32_t white = take_number(rest);
  if (white < 1 || white > 65535) reject("its white is not from 1 to 65535");
  const int sample_bytes = white > 255 && !is_text ? 2 : 1;
  const std::int64_t least_bytes = Planes(shape).samples * sample_bytes;
  skip_comment(rest);
  // One space ends the header; on Windows, that may have become two bytes.
  if (rest.starts_with("\r\n") && std::ssize(rest) == least_bytes + 2) rest.remove_prefix(1);
  if (std::ssize(rest) <= least_bytes) reject("it is cut short");
  rest.remove_prefix(1);

  Decoded decoded{blank_image(shape), white > 255};
  for (std::uint8_t& sample : decoded.image.samples) {
    const std::uint32_t value = is_text ? take_number(rest) : take_big_endian(rest, sample_bytes);
    if (value > white) reject("a sample is above its white");
    sample = white == 255 ? value : (value * 255 + white / 2) / white;
  }
  return decoded;
}

}  // namespace gapless

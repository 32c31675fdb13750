#include "pictures/image_file.hpp"

#include "gapless/error.hpp"
#include "io/input.hpp"
#include "pictures/jpeg.hpp"
#include "pictures/netpbm.hpp"
#include "pictures/png.hpp"

namespace gapless {
namespace {

using Decoder = Decoded (*)(std::string_view);

Decoder decoder_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_png;
  if (bytes.starts_with("\xff\xd8\xff")) return decode_jpeg;
  return is_netpbm(bytes) ? decode_netpbm : nullptr;
}

}  // namespace

bool starts_as_image(std::string_view bytes) {
  return decoder_of(bytes) != nullptr;
}

Decoded read_image(const std::string& path) {
  const Input input({}, path);
  if (input.bytes().empty()) input.reject("is empty; restore it or remove it");
  const Decoder decode = decoder_of(input.bytes());
  if (decode == nullptr) input.reject("is no PNG, JPEG, PGM or PPM image; convert it or remove it");
  try {
    return decode(input.bytes());
  } catch (const Error& error) {
    input.reject(error.what());
  }
}

}  // namespace gapless

// libpng reports errors by longjmp, so the functions that call setjmp own nothing.
#include "pictures/png.hpp"

#include <png.h>
#include <zlib.h>

#include <cstring>
#include <new>

#include "gapless/error.hpp"
#include "pictures/convert.hpp"

namespace gapless {
namespace {

void note_error(png_structp png, png_const_charp message) {
  *static_cast<std::string*>(png_get_error_ptr(png)) = message;
  png_longjmp(png, 1);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void take_bytes(png_structp png, png_bytep into, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "it is cut short");
  std::memcpy(into, rest.data(), count);
  rest.remove_prefix(count);
}

void append_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
}

struct PngReading {
  ~PngReading() { png_destroy_read_struct(&png, &info, nullptr); }

  std::string error;
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, note_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
};

struct Writing {
  ~Writing() { png_destroy_write_struct(&png, &info); }

  std::string error;
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, &error, note_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
};

bool read_into(png_structp png, png_infop info, Decoded& decoded) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  // Texts and profiles are of no use here, and may unpack to gigabytes.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, info);
  const bool has_colour = (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) != 0;
  Image& image = decoded.image;
  const ImageShape shape =
      checked_shape(png_get_image_width(png, info), png_get_image_height(png, info),
                    has_colour ? Pixels::rgb : Pixels::grey);
  constexpr std::size_t deflate_best_ratio = 1032;
  const std::size_t packed = static_cast<std::string_view*>(png_get_io_ptr(png))->size();
  if (png_get_rowbytes(png, info) * shape.height > deflate_best_ratio * packed)
    png_error(png, "it is cut short");
  image = blank_image(shape);
  decoded.was_deeper = png_get_bit_depth(png, info) > 8;
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_strip_alpha(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t row_bytes = image.samples.size() / image.shape.height;
  if (png_get_rowbytes(png, info) != row_bytes) png_error(png, "its pixels are of no known kind");
  for (int pass = 0; pass < passes; ++pass) {
    for (int row = 0; row < image.shape.height; ++row) {
      png_read_row(png, &image.samples[row * row_bytes], nullptr);
    }
  }
  png_read_end(png, nullptr);
  return true;
}

bool write_from(png_structp png, png_infop info, const Image& image) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  const ImageShape& shape = image.shape;
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, shape.width, shape.height, 8,
               shape.pixels == Pixels::rgb ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // On camera frames, searching for filters and matches takes far longer and saves little.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  const std::size_t row_bytes = image.samples.size() / shape.height;
  for (int row = 0; row < shape.height; ++row) png_write_row(png, &image.samples[row * row_bytes]);
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

Decoded decode_png(std::string_view bytes) {
  PngReading reading;
  if (reading.info == nullptr) throw std::bad_alloc();
  png_set_read_fn(reading.png, &bytes, take_bytes);
  Decoded decoded;
  if (!read_into(reading.png, reading.info, decoded)) {
    reject_image("the PNG image is damaged (" + reading.error + "); restore it or remove it");
  }
  return decoded;
}

std::string encode_png(const Image& image) {
  const ImageShape shown = displayed(image.shape);
  if (shown != image.shape) return encode_png(converted(image, shown));
  Writing writing;
  if (writing.info == nullptr) throw std::bad_alloc();
  std::string bytes;
  png_set_write_fn(writing.png, &bytes, append_bytes, [](png_structp /*png*/) {});
  if (!write_from(writing.png, writing.info, image)) {
    throw Error(ErrorKind::system, "a PNG image cannot be made: " + writing.error);
  }
  return bytes;
}

}  // namespace gapless

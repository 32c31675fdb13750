// libjpeg reports errors by longjmp, so the function that calls setjmp owns nothing.
#include "pictures/jpeg.hpp"

#include <csetjmp>
#include <cstdio>

// These need <cstdio> before them, and this order.
#include <jpeglib.h>
//
#include <jerror.h>

namespace gapless {
namespace {

struct JpegReading {
  ~JpegReading() { jpeg_destroy_decompress(&jpeg); }

  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  std::jmp_buf escape{};
  char message[JMSG_LENGTH_MAX]{};
};

[[noreturn]] void give_up(j_common_ptr jpeg) {
  auto& reading = *static_cast<JpegReading*>(jpeg->client_data);
  jpeg->err->format_message(jpeg, reading.message);
  std::longjmp(reading.escape, 1);
}

/// libjpeg only warns of a cut or corrupt file, and paints the rest grey.
void judge_message(j_common_ptr jpeg, int level) {
  constexpr int most_padding = 8;  // Webcams leave a few bytes between segments.
  const int code = jpeg->err->msg_code;
  const bool is_harmless =
      level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
      (code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[0] <= most_padding);
  if (!is_harmless) give_up(jpeg);
}

/// Each scan of a progressive image is a pass over all of it, and may take only a few bytes.
void count_scans(j_common_ptr jpeg) {
  constexpr int most_scans = 100;
  auto& reading = *static_cast<JpegReading*>(jpeg->client_data);
  if (reading.jpeg.input_scan_number <= most_scans) return;
  std::snprintf(reading.message, sizeof reading.message, "it has more than %d scans", most_scans);
  std::longjmp(reading.escape, 1);
}

bool read_into(JpegReading& reading, std::string_view bytes, Image& image) {
  if (setjmp(reading.escape) != 0) return false;
  jpeg_decompress_struct& jpeg = reading.jpeg;
  jpeg_create_decompress(&jpeg);
  reading.progress.progress_monitor = count_scans;
  jpeg.progress = &reading.progress;
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB) {
    reject_image("the JPEG image is in CMYK or other inks; convert it to RGB");
  }
  image = blank_image(checked_shape(jpeg.image_width, jpeg.image_height,
                                    jpeg.out_color_space == JCS_RGB ? Pixels::rgb : Pixels::grey));
  jpeg_start_decompress(&jpeg);
  const std::size_t row_bytes = image.samples.size() / image.shape.height;
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = &image.samples[jpeg.output_scanline * row_bytes];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  return true;
}

}  // namespace

Decoded decode_jpeg(std::string_view bytes) {
  JpegReading reading;
  reading.jpeg.err = jpeg_std_error(&reading.errors);
  reading.jpeg.client_data = &reading;
  reading.errors.error_exit = give_up;
  reading.errors.emit_message = judge_message;
  Decoded decoded;
  if (!read_into(reading, bytes, decoded.image)) {
    reject_image(std::string("the JPEG image cannot be decoded (") + reading.message +
                 "); restore it or remove it");
  }
  return decoded;
}

}  // namespace gapless

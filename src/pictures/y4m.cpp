#include "pictures/y4m.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gapless/error.hpp"
#include "kernels/planes.hpp"
#include "pictures/byte_stream.hpp"
#include "pictures/convert.hpp"
#include "pictures/decoded.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

using Check = std::function<void()>;

struct Chroma {
  std::string_view name;
  Pixels pixels;
};

constexpr auto chromas = std::to_array<Chroma>({{"mono", Pixels::grey},
                                                {"444", Pixels::yuv444},
                                                {"422", Pixels::yuv422},
                                                {"420", Pixels::yuv420},
                                                {"411", Pixels::yuv411}});

class Y4mReader final : public FrameSource {
 public:
  Y4mReader(const std::string& path, const std::string& name, const Check& check) : bytes_(path) {
    facts_ = {.name = name, .format = "Y4M", .files = {path == "-" ? "/dev/stdin" : path}};
    const std::optional<std::string> fields = take_line(y4m_magic, check);
    if (!fields) reject_image("is empty; see whether the program that makes it has failed");
    parse_header(*fields);
    if (bits_ > 8) warn_of_depth(name);
  }

  std::optional<SourceFrame> next(const Check& check) override {
    try {
      ++number_;
      if (!take_line("FRAME", check)) return std::nullopt;
      Image image = take_planes(check);
      return SourceFrame{std::move(image), fmt::format("{:06}", number_), bytes_.share_read()};
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::interrupted) throw;
      throw Error(error.kind(),
                  fmt::format("{}, frame {}: {}", facts_.name, number_, error.what()));
    }
  }

 private:
  [[noreturn]] static void reject_cut() {
    reject_image("the stream is cut short; copy it again, or see why its maker stopped");
  }

  [[noreturn]] void reject_line() const {
    if (number_ > 0)
      reject_image("the stream is damaged, or its frames changed size; make it again");
    reject_image(
        fmt::format("is no Y4M stream, image or folder of images; unpack a video with "
                    "`ffmpeg -i VIDEO -f yuv4mpegpipe - | gapless separate -`{}",
                    facts_.name == "standard input" ? ", or for a table give -o FILE.csv" : ""));
  }

  /// What follows `word` on the next line, or nothing at the end of the stream.
  std::optional<std::string> take_line(std::string_view word, const Check& check) {
    constexpr std::size_t longest = 4096;
    std::string line;
    for (std::uint8_t letter = 0; bytes_.read({&letter, 1}, check) == 1; line += char(letter)) {
      const std::size_t place = line.size();
      if (place < word.size() ? char(letter) != word[place] : place > longest) reject_line();
      if (letter == '\n') return line.substr(word.size());
    }
    if (!line.empty()) reject_cut();
    return std::nullopt;
  }

  void parse_header(std::string_view rest) {
    std::int64_t width = -1;
    std::int64_t height = -1;
    std::string_view chroma = "420jpeg";
    std::string_view range;
    facts_.y4m_fields.clear();
    for (rest = trim(rest); !rest.empty(); rest = trim(rest)) {
      const std::string_view field = rest.substr(0, rest.find(' '));
      const std::string_view value = field.substr(1);
      rest.remove_prefix(field.size());
      if (field[0] == 'W') width = whole_number_in<std::int64_t>(value);
      if (field[0] == 'H') height = whole_number_in<std::int64_t>(value);
      if (field[0] == 'C') chroma = value;
      if (field.starts_with("XCOLORRANGE=")) range = field.substr(field.find('=') + 1);
      // Mixed interlacing would need a field on every frame.
      if (is_one_of(field.substr(0, 1), {"F", "I", "A"}) && field != "Im") {
        facts_.y4m_fields.append(" ").append(field);
      }
    }
    if (width < 0 || height < 0) reject_image("the Y4M header lacks a size; make the stream again");
    facts_.shape = checked_shape(width, height, parse_chroma(chroma));
    facts_.shape.is_full_range =
        range.empty() ? facts_.shape.pixels == Pixels::grey : range == "FULL";
  }

  Pixels parse_chroma(std::string_view text) {
    for (const auto& [name, pixels] : chromas) {
      if (!text.starts_with(name)) continue;
      const std::string_view kind = text.substr(name.size());
      has_alpha_ = text == "444alpha";
      if (is_one_of(text, {"420jpeg", "420mpeg2", "420paldv"})) {
        facts_.y4m_chroma = text;
      } else if (!kind.empty() && !has_alpha_) {
        bits_ = whole_number_in<std::int64_t>(kind.substr(kind.starts_with('p') ? 1 : 0));
      }
      if (bits_ >= 8 && bits_ <= 16) return pixels;
    }
    reject_image(fmt::format("pixels of the kind {} cannot be read; give ffmpeg `-pix_fmt yuv420p`",
                             excerpt(text)));
  }

  Image take_planes(const Check& check) {
    const auto take = [&](std::vector<std::uint8_t>& bytes, std::int64_t count) {
      bytes.resize(count);
      if (bytes_.read(bytes, check) < bytes.size()) reject_cut();
    };
    const Planes planes(facts_.shape);
    Image image{facts_.shape};
    if (bits_ == 8) {
      take(image.samples, planes.samples);
    } else {
      take(spare_, 2 * planes.samples);
      image.samples.resize(planes.samples);
      // A limited range grows by powers of two, and a full one to its largest number.
      const float scale =
          facts_.shape.is_full_range ? 255.0F / ((1 << bits_) - 1) : 256.0F / (1 << bits_);
      for (std::int64_t at = 0; at < planes.samples; ++at) {
        image.samples[at] = to_sample(scale * (spare_[2 * at] | spare_[2 * at + 1] << 8));
      }
    }
    if (has_alpha_) take(spare_, planes.pixels());
    return image;
  }

  ByteStream bytes_;
  std::int64_t bits_ = 8;
  bool has_alpha_ = false;
  std::int64_t number_ = 0;
  std::vector<std::uint8_t> spare_;
};

}  // namespace

std::unique_ptr<FrameSource> open_y4m(const std::string& path, const Check& check) {
  const std::string name = path == "-" ? "standard input" : path;
  try {
    return std::make_unique<Y4mReader>(path, name, check);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    throw Error(error.kind(), name + ": " + error.what());
  }
}

void Y4mWriter::write(const Image& image) {
  const ImageShape& shape = image.shape;
  if (shape.pixels == Pixels::rgb) {
    return write(converted(image, {shape.width, shape.height, Pixels::yuv444, false}));
  }
  if (!std::exchange(has_header_, true)) {
    if (chroma_.empty()) {
      chroma_ = shape.pixels == Pixels::yuv420
                    ? "420jpeg"
                    : std::ranges::find(chromas, shape.pixels, &Chroma::pixels)->name;
    }
    output_.write(fmt::format("{} W{} H{}{} C{} XCOLORRANGE={}\n", y4m_magic, shape.width,
                              shape.height, fields_, chroma_,
                              shape.is_full_range ? "FULL" : "LIMITED"));
  }
  output_.write("FRAME\n");
  output_.write({reinterpret_cast<const char*>(image.samples.data()), image.samples.size()});
}

}  // namespace gapless

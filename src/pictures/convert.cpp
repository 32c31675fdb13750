#include "pictures/convert.hpp"

#include <algorithm>
#include <array>

#include "core/arithmetic.hpp"
#include "kernels/planes.hpp"
#include "pictures/decoded.hpp"

namespace gapless {
namespace {

using Colour = std::array<float, 3>;

constexpr float red_share = 0.299F;
constexpr float blue_share = 0.114F;
constexpr float green_share = 1 - red_share - blue_share;

/// How samples above black stand for red, green and blue from 0 to 255.
struct Coding {
  explicit Coding(const ImageShape& shape)
      : is_rgb(shape.pixels == Pixels::rgb),
        luma(shape.is_full_range ? 1 : 219.0F / 255),
        chroma(shape.is_full_range ? 1 : 224.0F / 255) {}

  [[nodiscard]] Colour decode(const Colour& levels) const {
    if (is_rgb) return levels;
    const float grey = levels[0] / luma;
    const float blue = grey + levels[1] * 2 * (1 - blue_share) / chroma;
    const float red = grey + levels[2] * 2 * (1 - red_share) / chroma;
    return {red, (grey - red_share * red - blue_share * blue) / green_share, blue};
  }

  [[nodiscard]] Colour encode(const Colour& rgb) const {
    if (is_rgb) return rgb;
    const float grey = red_share * rgb[0] + green_share * rgb[1] + blue_share * rgb[2];
    return {grey * luma, (rgb[2] - grey) * chroma / (2 * (1 - blue_share)),
            (rgb[0] - grey) * chroma / (2 * (1 - red_share))};
  }

  bool is_rgb;
  float luma;
  float chroma;
};

struct Range {
  int begin, end;
};

/// The old pixels that a new sample covers, in one direction.
Range covered(int sample, int shift, int new_size, int old_size) {
  const auto old = [&](std::int64_t pixel) {
    return static_cast<int>(pixel * old_size / new_size);
  };
  const int begin = old(sample << shift);
  return {begin, std::max(begin + 1, old(std::min((sample + 1) << shift, new_size)))};
}

Colour mean_levels(const Image& image, const Planes& planes, Range across, Range down) {
  Colour levels{};
  const int count = (across.end - across.begin) * (down.end - down.begin);
  for (int index = 0; index < planes.count; ++index) {
    const Plane& plane = planes.of[index];
    if (count == 1) {
      levels[index] = image.samples[plane.of_pixel(across.begin, down.begin)] - plane.black;
      continue;
    }
    std::int64_t sum = 0;
    for (int y = down.begin; y < down.end; ++y) {
      for (int x = across.begin; x < across.end; ++x) sum += image.samples[plane.of_pixel(x, y)];
    }
    levels[index] = static_cast<float>(sum) / count - plane.black;
  }
  return levels;
}

}  // namespace

ImageShape displayed(const ImageShape& shape) {
  return {shape.width, shape.height, shape.pixels == Pixels::grey ? Pixels::grey : Pixels::rgb};
}

Image converted(const Image& image, const ImageShape& shape) {
  if (image.shape == shape) return image;
  const Planes from(image.shape);
  const Planes to(shape);
  const auto recoded = [&](const Colour& levels) {
    return Coding(shape).encode(Coding(image.shape).decode(levels));
  };
  const Colour of_level[] = {recoded({1, 0, 0}), recoded({0, 1, 0}), recoded({0, 0, 1})};
  Image result = blank_image(shape);
  // Planes of one size are filled together.
  for (int first = 0, end = 0; first < to.count; first = end) {
    const Plane& lead = to.of[first];
    end = to.of[1].shift_x > lead.shift_x ? 1 : to.count;
    std::vector<Range> across(lead.width);
    for (int column = 0; column < lead.width; ++column) {
      across[column] = covered(column, lead.shift_x, to.width, from.width);
    }
    for (int row = 0; row < lead.height; ++row) {
      const Range down = covered(row, lead.shift_y, to.height, from.height);
      for (int column = 0; column < lead.width; ++column) {
        const Colour old = mean_levels(image, from, across[column], down);
        for (int index = first; index < end; ++index) {
          const Plane& plane = to.of[index];
          const float level = old[0] * of_level[0][index] + old[1] * of_level[1][index] +
                              old[2] * of_level[2][index];
          result.samples[plane.at(column, row)] = to_sample(level + plane.black);
        }
      }
    }
  }
  return result;
}

void set_side_by_side(std::span<const Image> images, Image& row) {
  const Planes each(images.front().shape);
  row.shape = images.front().shape;
  row.shape.width *= static_cast<int>(images.size());
  const Planes all(row.shape);
  row.samples.resize(all.samples);
  const int runs = row.shape.pixels == Pixels::rgb ? 1 : each.count;
  for (int index = 0; index < runs; ++index) {
    const Plane& from = each.of[index];
    const Plane& to = all.of[index];
    // At an odd width, a sample that would straddle two images belongs to the left one.
    const auto start_of = [&](int place) { return ceil_div(place * each.width, 1 << to.shift_x); };
    for (int place = 0; place < std::ssize(images); ++place) {
      const std::int64_t start = start_of(place);
      for (int line = 0; line < to.height; ++line) {
        std::copy_n(&images[place].samples[from.at(0, line)],
                    (start_of(place + 1) - start) * to.step,
                    row.samples.begin() + to.at(start, line));
      }
    }
  }
}

}  // namespace gapless

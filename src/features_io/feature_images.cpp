#include "features_io/feature_images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/npy_header.hpp"
#include "pictures/png.hpp"

namespace gapless {
namespace {

double highest_of(const std::vector<double>& values) {
  return values.empty() ? 0 : std::ranges::max(values);
}

/// Bars on white. Where there are more bins than pixels, a bar shows the highest of its own.
std::string histogram_png(const std::vector<double>& counts) {
  constexpr int height = 256;
  constexpr std::int64_t usual_width = 1024;
  const std::int64_t bins = std::max<std::int64_t>(1, std::ssize(counts));
  const std::int64_t width = bins > usual_width ? usual_width : usual_width / bins * bins;
  Image image{{static_cast<int>(width), height}, std::vector<std::uint8_t>(width * height, 255)};
  const double highest = highest_of(counts);
  for (std::int64_t x = 0; x < width && highest > 0; ++x) {
    const double count = *std::max_element(counts.begin() + x * bins / width,
                                           counts.begin() + ceil_div((x + 1) * bins, width));
    const auto bar = static_cast<int>(std::ceil(height * (count / highest)));
    for (int y = height - bar; y < height; ++y) image.samples[y * width + x] = 0;
  }
  return encode_png(image);
}

template <class T>
std::string level_npy(const DenseMatrix<double>& level, std::string_view type, bool is_vector) {
  std::string bytes = npy_header_text({.type = type,
                                       .is_vector = is_vector,
                                       .rows = is_vector ? level.columns : level.rows,
                                       .columns = level.columns});
  std::size_t place = bytes.size();
  bytes.resize(place + level.values.size() * sizeof(T));
  for (const double value : level.values) {
    const auto narrow = static_cast<T>(value);
    std::memcpy(&bytes[place], &narrow, sizeof narrow);
    place += sizeof narrow;
  }
  return bytes;
}

std::string level_npy(const FeaturePyramid& pyramid, const DenseMatrix<double>& level) {
  if (pyramid.is_histogram) return level_npy<std::int64_t>(level, "i8", true);
  if (pyramid.name.starts_with("distribution")) return level_npy<std::uint8_t>(level, "u1", false);
  return level_npy<double>(level, "f8", false);
}

}  // namespace

std::string density_png(const DenseMatrix<double>& cells, int zoom) {
  constexpr double faintest = 190;
  const double highest = highest_of(cells.values);
  Image image{{static_cast<int>(cells.columns * zoom), static_cast<int>(cells.rows * zoom)}};
  image.samples.reserve(cells.values.size() * zoom * zoom);
  for (std::int64_t y = 0; y < image.shape.height; ++y) {
    for (std::int64_t column = 0; column < cells.columns; ++column) {
      const double value = cells(y / zoom, column);
      const double grey = value > 0 ? faintest * (1 - std::sqrt(value / highest)) : 255;
      for (int x = 0; x < zoom; ++x) image.samples.push_back(static_cast<std::uint8_t>(grey));
    }
  }
  return encode_png(image);
}

// No input ends as an image does, so the folder may hold them.
ImageFolder::ImageFolder(const std::string& path, bool has_prefixes)
    : folder_(path, {"."}, {}), has_prefixes_(has_prefixes) {}

std::string ImageFolder::prefix_for(const std::string& input) {
  if (!has_prefixes_) return {};
  const std::string name = input == "-" ? "stdin" : std::filesystem::path(input).filename();
  std::string prefix = name + ".";
  for (int twin = 2; !prefixes_.insert(prefix).second; ++twin) {
    prefix = fmt::format("{}.{}.", name, twin);
  }
  return prefix;
}

std::int64_t ImageFolder::add(const Context& context, const std::string& input,
                              const std::vector<FeaturePyramid>& pyramids) {
  const std::string prefix = prefix_for(input);
  std::int64_t count = 0;
  for (std::size_t at = 0; at < pyramids.size(); ++at) {
    report_progress(context, "writing", static_cast<double>(at) / std::ssize(pyramids));
    const FeaturePyramid& pyramid = pyramids[at];
    parallel_for(thread_count(context), 2 * std::ssize(pyramid.levels), [&](std::int64_t task) {
      const DenseMatrix<double>& level = pyramid.levels[task / 2];
      std::string name = prefix + pyramid.name;
      if (pyramid.name != "row_hist")
        name += fmt::format("_{}", std::max(level.rows, level.columns));
      if (task % 2 == 0) return folder_.write(0, name + ".npy", level_npy(pyramid, level));
      folder_.write(0, name + ".png",
                    pyramid.is_histogram ? histogram_png(level.values) : density_png(level, 1));
    });
    count += std::ssize(pyramid.levels);
  }
  return count;
}

}  // namespace gapless

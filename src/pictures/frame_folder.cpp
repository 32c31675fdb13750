#include "pictures/frame_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>
#include <map>

#include "io/ending.hpp"
#include "pictures/convert.hpp"
#include "pictures/image_file.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

fs::path unpacked_name(const fs::path& path) {
  return lower_case(path.extension().native()) == ".gz" ? path.stem() : path.filename();
}

std::string stem_of(const std::string& path) {
  return unpacked_name(path).stem();
}

/// Sorts as people do: without regard to case, and with numbers by value.
std::string natural_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::ranges::find_if_not(name, is_digit) - name.begin();
    if (digits == 0) {
      key += lower_case(name.front());
    } else {
      const std::size_t zeros = std::min(name.find_first_not_of('0'), digits);
      key += fmt::format("{:03}{}", digits - zeros, name.substr(zeros, digits - zeros));
    }
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

class ImageFiles final : public FrameSource {
 public:
  ImageFiles(SourceFacts facts, std::vector<std::string> warnings, int threads)
      : most_ahead_(std::min(threads, 4)) {
    facts_ = std::move(facts);
    warnings_ = std::move(warnings);
    std::promise<Decoded> first;
    Decoded decoded = read_image(facts_.files.front());
    facts_.shape = decoded.image.shape;
    first.set_value(std::move(decoded));
    ahead_.push_back(first.get_future());
  }

  std::optional<SourceFrame> next(const std::function<void()>& check) override {
    const std::vector<std::string>& files = facts_.files;
    check();
    while (ahead_.size() < std::min(most_ahead_, files.size() - taken_)) {
      ahead_.push_back(std::async(std::launch::async, read_image, files[taken_ + ahead_.size()]));
    }
    if (ahead_.empty()) return std::nullopt;
    const std::string& file = files[taken_++];
    Decoded decoded = ahead_.front().get();
    ahead_.pop_front();
    if (decoded.was_deeper) warn_of_depth(file);
    if (decoded.image.shape != facts_.shape) decoded.image = like_the_first(decoded.image, file);
    return SourceFrame{std::move(decoded.image), stem_of(file), 1.0 * taken_ / files.size()};
  }

 private:
  Image like_the_first(const Image& image, const std::string& file) {
    const ImageShape& shape = facts_.shape;
    if (image.shape.width != shape.width || image.shape.height != shape.height) {
      reject_image(fmt::format("{}: is {}, but {} is {}; give all frames one size", file,
                               size_text(image.shape), facts_.files.front(), size_text(shape)));
    }
    if (shape.pixels == Pixels::grey) warn_once(file, "was made grey, as the first frame is");
    return converted(image, shape);
  }

  std::size_t most_ahead_;
  std::size_t taken_ = 0;
  std::deque<std::future<Decoded>> ahead_;
};

}  // namespace

bool has_image_ending(const std::string& path) {
  return is_one_of(ending_of(path), {".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pnm"});
}

bool has_video_ending(const std::string& path) {
  return is_one_of(ending_of(path), {".avi", ".flv", ".gif", ".m4v", ".mkv", ".mov", ".mp4",
                                     ".mpeg", ".mpg", ".webm", ".wmv"});
}

std::unique_ptr<FrameSource> open_frame_folder(const std::string& folder, int threads) {
  std::map<std::pair<std::string, std::string>, std::string> in_order;
  std::vector<std::string> others;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    std::error_code ignored;
    if (name.starts_with('.') || entry.is_directory(ignored)) continue;
    if (has_image_ending(name)) {
      // By stem, so that two files with one stem become neighbours.
      in_order[{natural_key(stem_of(name)), stem_of(name) + '/' + name}] = entry.path();
    } else {
      others.push_back(name);
    }
  }
  if (error) reject_image(fmt::format("{}: cannot be opened: {}", folder, error.message()));
  if (in_order.empty()) {
    reject_image(folder + ": holds no PNG, JPEG, PGM or PPM file; name the folder of the frames");
  }

  SourceFacts facts{.name = folder, .format = "folder of images"};
  for (const auto& [key, file] : in_order) {
    if (!facts.files.empty() && stem_of(facts.files.back()) == stem_of(file)) {
      reject_image(fmt::format("{}: has the same stem as {}; rename or remove one of them", file,
                               facts.files.back()));
    }
    facts.files.push_back(file);
  }
  std::vector<std::string> warnings;
  if (!others.empty()) {
    std::ranges::sort(others);
    warnings.push_back(fmt::format("{}: passed over what is not PNG, JPEG, PGM or PPM: {}", folder,
                                   excerpts(others)));
  }
  return std::make_unique<ImageFiles>(std::move(facts), std::move(warnings), threads);
}

std::unique_ptr<FrameSource> open_lone_image(const std::string& path) {
  return std::make_unique<ImageFiles>(SourceFacts{.name = path, .format = "image", .files = {path}},
                                      std::vector<std::string>{}, 1);
}

}  // namespace gapless

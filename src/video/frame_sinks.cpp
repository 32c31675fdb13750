#include "video/frame_sinks.hpp"

#include <algorithm>
#include <filesystem>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "gapless/video_files.hpp"
#include "io/ending.hpp"
#include "pictures/byte_stream.hpp"
#include "pictures/convert.hpp"
#include "pictures/frame_folder.hpp"
#include "pictures/png.hpp"
#include "pictures/staged_folders.hpp"
#include "pictures/y4m.hpp"
#include "table/text.hpp"
#include "video/pipeline.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

class StreamSink final : public FrameSink {
 public:
  StreamSink(Output& output, const SourceFacts& source) : writer_(output, source) {}

  void write(std::string /*stem*/, std::vector<Image> images,
             const std::function<void()>& check) override {
    behind_.add(
        [this, panels = std::move(images)] {
          set_side_by_side(panels, row_);
          writer_.write(row_);
        },
        check);
  }

  void finish() override { behind_.finish(); }

 private:
  Y4mWriter writer_;
  Image row_;
  WriteBehind behind_{1};
};

class FolderSink final : public FrameSink {
 public:
  FolderSink(const std::string& root, const std::vector<std::string>& folders,
             const SourceFacts& source, int threads)
      : folders_(root, folders, source.files), behind_(threads) {}

  void write(std::string stem, std::vector<Image> images,
             const std::function<void()>& check) override {
    behind_.add(
        [this, name = std::move(stem) + ".png", pictures = std::move(images)] {
          for (std::size_t index = 0; index < pictures.size(); ++index) {
            folders_.write(index, name, encode_png(pictures[index]));
          }
        },
        check);
  }

  void finish() override { behind_.finish(); }
  std::vector<std::string> publish() override { return folders_.publish(); }

 private:
  StagedFolders folders_;
  WriteBehind behind_;
};

}  // namespace

bool detail::takes_stream(const std::string& path) {
  std::error_code ignored;
  const bool is_open_file = path == "-" || path == "/dev/stdout";
  return is_open_file || ending_of(path) == ".y4m" || fs::is_other(path, ignored);
}

void protect_inputs(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (output == "-" || !fs::is_regular_file(output, ignored)) return;
  const auto is_output = [&](const std::string& input) {
    return fs::equivalent(input, output, ignored);
  };
  require_option(std::ranges::none_of(inputs, is_output),
                 output + ": is also an input, which would be lost; name another file");
}

std::unique_ptr<FrameSink> open_sink(const Context& context, const std::string& path,
                                     const std::vector<std::string>& folders,
                                     const SourceFacts& source, Outputs& outputs) {
  if (detail::takes_stream(path)) {
    protect_inputs(path, source.files);
    if (path == "-") {
      require_option(::isatty(STDOUT_FILENO) == 0,
                     "a terminal cannot show video; give -o a folder, or add `| ffplay -`");
      widen_pipe(STDOUT_FILENO);
    }
    return std::make_unique<StreamSink>(open_output(outputs, path), source);
  }
  std::error_code ignored;
  const bool names_file = has_image_ending(path) || has_video_ending(path) ||
                          is_one_of(ending_of(path), {".csv", ".npy", ".mtx", ".html"});
  require_option(!names_file || fs::is_directory(path, ignored),
                 path + ": frames cannot be written to such a file; name a folder or a .y4m file");
  constexpr int most_threads = 16;
  return std::make_unique<FolderSink>(path, folders, source,
                                      std::min(thread_count(context), most_threads));
}

}  // namespace gapless

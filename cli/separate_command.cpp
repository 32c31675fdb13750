#include <filesystem>

#include "command.hpp"
#include "gapless/error.hpp"
#include "gapless/video_files.hpp"
#include "held.hpp"
#include "separate_frames.hpp"
#include "separate_numbers.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

class Separate final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Paths& paths = request.paths;
    Section files(parser, "Files");
    files
        .word("input", "FRAMES|FILE", paths.table,
              "A folder of images, a Y4M stream, or a table of vectors; - is stdin")
        .required();
    files.word("--dictionary", "FRAMES|FILE", dictionary_,
               "Pictures of the background (default: learned), or a table of columns");
    files.word("-o,--output", "DIR|FILE", paths.output,
               "A folder for PNG files, a .y4m file, or a table (default: stdout)");
    files.word("--report", "FILE.html", paths.report, "One page with pictures, for a browser");
    Section solver(parser, "Solver");
    solver.number<double>("--alpha", video_.solver.alpha,
                          "The weight of the sparse part (default: 1.25 / sqrt(length))");
    solver.number<double>("--gap", video_.solver.tolerance,
                          "The relative duality gap at which to stop (default: 1e-3 for frames, "
                          "and near the precision for tables)");
    add_frame_flags(parser, video_, frame_flag_);
    add_number_flags(parser, request, numbers_);
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return {dictionary_}; }

  [[nodiscard]] std::vector<std::string> other_outputs() const override {
    return {numbers_.sparse};
  }

  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && request.paths.report.empty();
  }

  [[nodiscard]] bool writes_frames(const Request& request) const override {
    return !is_table(request);
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    if (!is_table(request)) {
      refuse_number_flags(numbers_);
      return separate_frames(request, dictionary_, video_, outputs);
    }
    if (!frame_flag_.empty()) {
      throw Error(ErrorKind::bad_option, frame_flag_ + " is for frames, not tables");
    }
    return separate_numbers(request, dictionary_,
                            {.alpha = video_.solver.alpha, .tolerance = video_.solver.tolerance},
                            numbers_, outputs);
  }

 private:
  /// A pipe cannot be looked into, so it is taken to be of its dictionary's kind, or its output's.
  [[nodiscard]] bool is_table(const Request& request) const {
    for (const std::string& path : {request.paths.table, dictionary_}) {
      std::error_code ignored;
      if (is_held(request, path)) return true;
      if (holds_frames(path)) return false;
      if (path != "-" && std::filesystem::is_regular_file(path, ignored)) return true;
    }
    const std::filesystem::path output = request.paths.output;
    const auto ending = (output.extension() == ".gz" ? output.stem() : output).extension();
    return ending == ".csv" || ending == ".tsv" || ending == ".npy" || ending == ".mtx";
  }

  std::string dictionary_;
  VideoOptions video_;
  std::string frame_flag_;
  NumberFlags numbers_;
};

}  // namespace

Commands separate_commands() {
  return {{"separate", "Split video, or vectors, into a background and a sparse rest",
           std::make_shared<Separate>()}};
}

}  // namespace gapless::cli

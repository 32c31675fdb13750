#include "command.hpp"
#include "gapless/generate.hpp"
#include "gapless/video_files.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

class Generate final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section options(parser, "Example");
    const std::string kinds = list_of<Example>() + "|video";
    options
        .text("kind", kinds, "Time series, an exact product, sparse stars, or a street",
              [this, kinds](const std::string& value) {
                is_video_ = value == "video";
                if (("|" + kinds + "|").find("|" + value + "|") == std::string::npos)
                  reject_value("kind", value, kinds);
                if (!is_video_) example_.example = parse_choice<Example>("kind", value);
              })
        .required();
    options.word("-o,--output", "FILE", request.paths.output,
                 "The table; for video, a .y4m file or a folder (default: stdout)");
    options.word("--truth", "FILE", request.paths.truth,
                 "The true values of its holes, or the true masks");
    options.number<std::int64_t>("--rows", example_.rows,
                                 "Rows, time steps or users; or a frame's height");
    options.number<std::int64_t>("--columns", example_.columns,
                                 "Columns, series or items; or a frame's width");
    options.number<int>("--rank", example_.rank, "Number of hidden factors");
    options.number<double>("--known", example_.known, "The share of cells that is known");
    options.number<double>("--noise", example_.noise, "Standard deviation of the noise");
    options.number<int>("--events", example_.events,
                        "Sudden rises and drops in traffic, which the truth lacks");
    options.choice("--precision", example_.precision, "Of a dense table (default: float64)");
    options.number<int>("--frames", frames_, "Of a video (default: 200)");
    options.flag("--grey", "A video without colour", [this] { is_grey_ = true; });
  }

  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  [[nodiscard]] bool writes_frames(const Request& /*request*/) const override { return is_video_; }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    require_device(context);
    if (is_video_) return make_video(request, outputs);
    if (frames_ || is_grey_)
      throw Error(ErrorKind::bad_option, "--frames and --grey are only for video; leave them out");
    example_.with_truth = !request.paths.truth.empty();
    const Generated generated = generate(context, example_);
    write_table(context, generated.table, request.paths.output, outputs);
    if (generated.truth) write_table(context, *generated.truth, request.paths.truth, outputs);
    const Inspection table = inspect(context, generated.table);
    return {line("Made", std::string(name_of(example_.example)) + ": " + shape_text(table)),
            shape_json(table)};
  }

 private:
  Outcome make_video(const Request& request, Outputs& outputs) const {
    if (example_.rank || example_.known || example_.precision != Precision::automatic) {
      throw Error(ErrorKind::bad_option,
                  "--rank, --known and --precision are only for tables; leave them out");
    }
    const SceneOptions usual;
    const SceneOptions scene{example_.columns.value_or(usual.width),
                             example_.rows.value_or(usual.height), frames_.value_or(usual.frames),
                             is_grey_, example_.noise.value_or(usual.noise)};
    return {
        line("Made", "video: " + words::counted(scene.frames, "frame") + " of " +
                         std::to_string(scene.width) + " x " + std::to_string(scene.height)),
        {{"frames", scene.frames}, {"width", scene.width}, {"height", scene.height}},
        generate_video(request.context, scene, request.paths.output, request.paths.truth, outputs)};
  }

  GenerateOptions example_;
  bool is_video_ = false;
  std::optional<int> frames_;
  bool is_grey_ = false;
};

}  // namespace

Commands generate_commands() {
  return {{"generate", "Make an example with known answers", std::make_shared<Generate>()}};
}

}  // namespace gapless::cli

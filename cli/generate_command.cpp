#include "command.hpp"
#include "gapless/generate.hpp"
#include "gapless/network_files.hpp"
#include "gapless/video_files.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

class Generate final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section options(parser, "What to make");
    const std::string kinds = list_of<Example>() + "|video|network|trips";
    options
        .text(
            "kind", kinds,
            "Time series, an exact product, sparse stars, polls, a street, links, or trips on them",
            [this, kinds](const std::string& value) {
              kind_ = value;
              const bool is_listed =
                  ("|" + kinds + "|").find("|" + value + "|") != std::string::npos;
              if (!is_listed || value.find('|') != std::string::npos)
                reject_value("kind", value, kinds);
            })
        .required();
    options.word("-o,--output", "FILE", request.paths.output,
                 "The table; for video, a .y4m file or a folder (default: stdout)");
    options.word("--truth", "FILE", request.paths.truth,
                 "The true values of its holes, or the true masks");
    options.number<std::int64_t>("--rows", example_.rows,
                                 "Rows, time steps, users or trips; or a frame's height");
    options.number<std::int64_t>("--columns", example_.columns,
                                 "Columns, series or items; or a frame's width");
    options.number<int>("--rank", example_.rank, "Number of hidden factors");
    options.number<double>("--known", example_.known, "The share of cells that is known");
    options.number<double>("--noise", example_.noise, "Standard deviation of the noise");
    options.number<int>("--events", example_.events,
                        "Sudden rises and drops in traffic, which the truth lacks");
    options.choice("--precision", example_.precision, "Of a dense table (default: float64)");
    options.number<int>("--frames", frames_, "Of a video (default: 200)");
    options.number<int>("--nodes", nodes_,
                        "Of a network or its trips (default: 8, as traffic has)");
    options.number<double>("--capacity", capacity_,
                           "Of each link (default: what traffic just fills)");
    options.flag("--grey", "A video without colour", [this] { is_grey_ = true; });
  }

  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  [[nodiscard]] bool writes_frames(const Request& /*request*/) const override {
    return kind_ == "video";
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    require_device(context);
    if (capacity_ && (kind_ != "network" || !(*capacity_ > 0)))
      throw Error(ErrorKind::bad_option, "--capacity is only for network, and must be above 0");
    if (kind_ == "network" || kind_ == "trips") return make_network(request, outputs);
    if (nodes_) throw Error(ErrorKind::bad_option, "--nodes is only for network and trips");
    if (kind_ == "video") return make_video(request, outputs);
    if (frames_ || is_grey_)
      throw Error(ErrorKind::bad_option, "--frames and --grey are only for video; leave them out");
    example_.example = parse_choice<Example>("kind", kind_);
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

  Outcome make_network(const Request& request, Outputs& outputs) const {
    if (example_.columns || example_.rank || example_.known || example_.noise || frames_ ||
        is_grey_ || !request.paths.truth.empty() || (example_.rows && kind_ == "network")) {
      throw Error(ErrorKind::bad_option,
                  "network takes only --nodes and --capacity, and trips --nodes and --rows");
    }
    const Context& context = request.context;
    const int nodes = nodes_.value_or(8);
    std::int64_t count = example_.rows.value_or(20000);
    if (kind_ == "trips") {
      write_trips(context, generate_trips(context, nodes, count),
                  TimeSpelling("2024-01-01 00:00:00"), request.paths.output, outputs);
    } else {
      Network network = generate_network(context, nodes);
      for (Link& link : network.links) link.capacity = capacity_ ? capacity_ : link.capacity;
      write_links(context, network, request.paths.output, outputs);
      count = std::ssize(network.links);
    }
    const std::string noun = kind_ == "trips" ? "trip" : "link";
    return {line("Made", words::counted(count, noun) + " between " + words::counted(nodes, "node")),
            {{"nodes", nodes}, {noun + "s", count}}};
  }

  GenerateOptions example_;
  std::string kind_;
  std::optional<int> nodes_;
  std::optional<double> capacity_;
  std::optional<int> frames_;
  bool is_grey_ = false;
};

}  // namespace

Commands generate_commands() {
  return {{"generate", "Make an example with known answers", std::make_shared<Generate>()}};
}

}  // namespace gapless::cli

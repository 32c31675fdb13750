#include <fmt/core.h>

#include "command.hpp"
#include "gapless/mapping_files.hpp"
#include "gapless/words.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

class Map final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section reading(parser, "Reading");
    reading.list("values", "FILE", files_.values, "id,value; more columns of values are a batch")
        .required();
    reading.word("--rules", "FILE", files_.rules, "source,target[,weight][,op]").required();
    reading.list("--value", "NAME,NAME", options_.columns,
                 "The columns of values (default: all but the ids)");
    reading.flag("--allow-unknown", "Take a source that has no value as a hole",
                 [this] { options_.allows_unknown = true; });
    add_dialect(parser, options_.csv);
    Section results(parser, "Results");
    results.word("-o,--output", "FILE", request.paths.output,
                 "The targets' values (default: stdout)");
    results.word("--report", "FILE.html", request.paths.report,
                 "One page with the largest targets");
    results.choice("--op", options_.op, "Of targets whose rules name none (default: sum)");
    results.choice("--precision", options_.precision,
                   "auto takes int64 where that is exact, else float64");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    std::vector<std::string> inputs = files_.values;
    inputs.push_back(files_.rules);
    return inputs;
  }
  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  Outcome run(const Request& request, Outputs& outputs) override {
    using words::counted;
    files_.output = request.paths.output;
    files_.report = request.paths.report;
    options_.is_racy = request.racy;
    const MapSummary summary = map_files(request.context, options_, files_, outputs);
    const std::string_view precision = name_of(summary.precision);
    const std::string text =
        line("Read", fmt::format("{} x {}; {} in no rule", counted(summary.sources, "source"),
                                 counted(summary.vectors, "column"),
                                 words::grouped(summary.unused_sources))) +
        line("Mapped", fmt::format("{} onto {} in {}, as {} on {}", counted(summary.rules, "rule"),
                                   counted(summary.targets, "target"),
                                   counted(summary.levels, "level"), precision, summary.device)) +
        (summary.empty_results > 0
             ? line("Empty", counted(summary.empty_results, "result") + " that no value reached")
             : "");
    return {text,
            {{"sources", summary.sources},
             {"vectors", summary.vectors},
             {"rules", summary.rules},
             {"targets", summary.targets},
             {"levels", summary.levels},
             {"unused", summary.unused_sources},
             {"unknown", summary.unknown_rules},
             {"holes", summary.holes},
             {"empty", summary.empty_results},
             {"precision", precision},
             {"device", summary.device}},
            summary.warnings};
  }

 private:
  MapPaths files_;
  MapOptions options_;
};

}  // namespace

Commands map_commands() {
  return {{"map", "Compute the values of targets from those of sources, by rules",
           std::make_shared<Map>()}};
}

}  // namespace gapless::cli

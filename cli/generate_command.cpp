#include "command.hpp"
#include "gapless/generate.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

class Generate final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section options(parser, "Example");
    options.choice("kind", example_.example, "Time series, an exact product, or sparse stars")
        .required();
    options.word("-o,--output", "FILE", request.paths.output, "The table (default: stdout)");
    options.word("--truth", "FILE", request.paths.truth, "The true values of its holes");
    options.number<std::int64_t>("--rows", example_.rows, "Rows, time steps or users");
    options.number<std::int64_t>("--columns", example_.columns, "Columns, series or items");
    options.number<int>("--rank", example_.rank, "Number of hidden factors");
    options.number<double>("--known", example_.known, "The share of cells that is known");
    options.number<double>("--noise", example_.noise, "Standard deviation of the noise");
    options.choice("--precision", example_.precision, "Of a dense table (default: float64)");
  }

  [[nodiscard]] bool defaults_to_stdout(const Request& /*request*/) const override { return true; }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    require_device(context);
    example_.with_truth = !request.paths.truth.empty();
    const Generated generated = generate(context, example_);
    write_table(context, generated.table, request.paths.output, outputs);
    if (generated.truth) write_table(context, *generated.truth, request.paths.truth, outputs);
    const Inspection table = inspect(context, generated.table);
    return {line("Made", std::string(name_of(example_.example)) + ": " + shape_text(table)),
            shape_json(table)};
  }

 private:
  GenerateOptions example_;
};

}  // namespace

Commands generate_commands() {
  return {{"generate", "Make an example with known answers", std::make_shared<Generate>()}};
}

}  // namespace gapless::cli

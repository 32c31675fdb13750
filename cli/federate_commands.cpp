#include <fmt/core.h>

#include "command.hpp"
#include "fill_outcome.hpp"
#include "gapless/federate.hpp"
#include "gapless/words.hpp"
#include "group_commands.hpp"
#include "remote_options.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

void add_run(const Federated& run, Outcome& outcome) {
  constexpr double mebibyte = 1 << 20;
  const auto owners = std::ssize(run.group.owners);
  outcome.text +=
      line("Group", fmt::format("{} owners, {}", owners, run.group.fingerprint)) +
      line("Rounds", fmt::format("{}; sent {} MiB and received {} MiB", run.rounds,
                                 words::figure(run.bytes_sent / mebibyte),
                                 words::figure(run.bytes_received / mebibyte))) +
      line("Privacy", "the server saw sums, never one owner's message; sums can still reveal much");
  outcome.json.update({{"owners", owners},
                       {"fingerprint", run.group.fingerprint},
                       {"rounds", run.rounds},
                       {"bytes_sent", run.bytes_sent},
                       {"bytes_received", run.bytes_received}});
}

class Federate final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section results(parser, "Results");
    results.word("-o,--output", "FILE", request.paths.output,
                 "Your columns, filled (default: stdout)");
    results.word("--report", "FILE.html", request.paths.report,
                 "One page with pictures, for a browser");
    add_table(parser, request);

    Section group(parser, "Group");
    group.word("--group", "FILE", options_.group_file, "From gapless group").required();
    group.word("--identity", "FILE", options_.identity_file, "Your secret, from gapless identity")
        .required();
    group.text("--wait", "SPAN", "How long the others may take to come (default: 5m)",
               [this](const std::string& value) {
                 options_.wait_seconds = parse_span("--wait", value).amount;
               });
    remote_.declare(parser, "The gapless serve that adds up the owners' messages").required();

    Section method(parser, "Method");
    method.number<int>("--rank", options_.rank,
                       "Number of factors, the same for all owners (default: searched for)");
    method.number<double>("--ridge", options_.ridge,
                          "Penalty on their size, the same for all owners (default: searched for)");
    method.number<double>("--min", options_.min,
                          "The lowest fill (default: 0 if no value is negative)");
    method.number<double>("--max", options_.max, "The highest fill");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    return joined({options_.group_file, options_.identity_file}, remote_.inputs());
  }

  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && request.paths.report.empty();
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const Paths& paths = request.paths;
    options_.remote = remote_.remote();
    const TableFile file = open_table(request, paths.table);
    Federated run =
        about_file(paths.table, [&] { return federate(context, options_, file.table()); });

    Outcome outcome = fill_outcome(request, file.format(), run.filled.summary);
    outcome.warnings = joined(file.warnings(), outcome.warnings);
    add_run(run, outcome);
    if (!paths.report.empty()) {
      write_report(context, report_options(request, file, outcome.warnings), file.table(),
                   run.filled, paths.report, outputs);
    }
    put_filled(request, file, std::move(run.filled.values), outputs);
    return outcome;
  }

 private:
  FederateOptions options_;
  RemoteOptions remote_;
};

}  // namespace

Commands federate_commands() {
  Commands commands = group_commands();
  commands.push_back({"federate", "Fill your columns together with other owners, who keep theirs",
                      std::make_shared<Federate>()});
  return commands;
}

}  // namespace gapless::cli

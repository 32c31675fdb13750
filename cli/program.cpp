#include "program.hpp"

#include <chrono>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <thread>

#include "command.hpp"
#include "gapless/error.hpp"
#include "paths.hpp"
#include "plan_output.hpp"
#include "signals.hpp"
#include "terminal.hpp"

namespace gapless::cli {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool exceeds_memory(const Request& request, const Plan& plan) {
  // Without one of these, a plan is told only if the fill is too large for the host's memory.
  const bool has_other_cause = !request.fill.checkpoint.empty() ||
                               request.context.gpus.size() > 1 ||
                               request.context.device == DeviceKind::cuda;
  return plan.streaming != Streaming::none || (request.context.memory > 0 && !has_other_cause);
}

Outcome run_with_progress(Command& command, Request request, Outputs& outputs) {
  ProgressBar bar;
  request.context.should_stop = stop_was_asked;
  if (!request.quiet && ProgressBar::can_show(writes_to_stdout(request.paths))) {
    request.context.progress = [&bar](const Progress& progress) { bar.show(progress); };
  }
  bool has_plan = false;
  request.fill.on_plan = [&](const Plan& plan) {
    if (!request.paths.report.empty() && exceeds_memory(request, plan)) {
      throw Error(ErrorKind::bad_option,
                  "--report needs the whole fill in memory, and this one has to be streamed; leave "
                  "it out, or allow more --memory");
    }
    bar.wipe();
    if (request.quiet || request.json) return;
    has_plan ? complain("new plan", plan_text(plan))
             : complain("plan", first_plan_text(plan, request.fill));
    has_plan = true;
  };
  return command.run(request, outputs);
}

void check_paths_of(const Command& command, const Request& request) {
  check_paths(command.writes_frames(request) ? without_folders(request) : request,
              command.other_inputs());
}

void carry_out(Command& command, Request request, bool is_first) {
  Paths& paths = request.paths;
  paths.others = command.other_outputs();
  if (paths.output.empty() && command.defaults_to_stdout(request)) paths.output = "-";
  check_paths_of(command, request);
  if (!is_first && !command.is_shared(request)) return;
  catch_stop_signals();

  const auto start = std::chrono::steady_clock::now();
  Outputs outputs;
  const Outcome outcome = run_with_progress(command, request, outputs);
  if (command.runs_until_stopped()) return;
  if (stop_was_asked()) throw Error(ErrorKind::interrupted, "interrupted");
  outputs.commit();
  const double seconds = seconds_since(start);

  if (!is_first) return;
  if (request.json) {
    print(stdout, as_json(outcome, seconds));
  } else if (!request.quiet) {
    print(writes_to_stdout(paths) ? stderr : stdout, as_text(outcome, paths, seconds));
  }
  for (const std::string& warning : outcome.warnings) complain("warning", warning);
}

}  // namespace

Outcome call_command(const std::vector<std::string>& arguments, Request request) {
  std::vector<const char*> line = {"gapless"};
  for (const std::string& argument : arguments) line.push_back(argument.c_str());
  const auto command = parse_arguments(static_cast<int>(line.size()), line.data(), request);
  if (!command) return {};
  request.paths.others = command->other_outputs();
  check_paths_of(*command, request);
  request.quiet = true;

  const auto start = std::chrono::steady_clock::now();
  Outputs outputs;
  Outcome outcome = command->run(request, outputs);
  outputs.commit();
  outcome.json["seconds"] = seconds_since(start);
  return outcome;
}

int run_program(int count, const char* const* arguments) {
  constexpr const char* no_memory =
      "out of memory; use a smaller table or --rank, or list the wanted cells with --at";
  bool is_first = true;
  try {
    is_first = is_first_process();
    Request request;
    const std::shared_ptr<Command> command = parse_arguments(count, arguments, request);
    if (command) carry_out(*command, request, is_first);
    return 0;
  } catch (const Error& error) {
    // Most errors strike all processes, and the first then ends the others before they repeat it.
    if (!is_first) std::this_thread::sleep_for(std::chrono::seconds(2));
    complain("error", error.what());
    resend_stop_signal();
    if (error.kind() == ErrorKind::bad_input || error.kind() == ErrorKind::bad_option) return 2;
  } catch (const std::bad_alloc&) {
    complain("error", no_memory);
  } catch (const std::length_error&) {
    complain("error", no_memory);
  } catch (const std::exception& error) {
    complain("error", error.what());
  }
  return 1;
}

}  // namespace gapless::cli

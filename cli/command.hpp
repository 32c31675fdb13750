#pragma once

#include <memory>
#include <string>
#include <vector>

#include "outcome.hpp"
#include "request.hpp"
#include "section.hpp"

namespace gapless::cli {

/// One of the program's commands. It keeps the options that are its alone.
class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Parser& parser, Request& request) = 0;
  /// Files that it reads besides those in `Paths`. No output may replace them.
  [[nodiscard]] virtual std::vector<std::string> other_inputs() const { return {}; }
  /// Tables that it writes besides those in `Paths`. They are checked and told as those are.
  [[nodiscard]] virtual std::vector<std::string> other_outputs() const { return {}; }
  /// Whether its table goes to standard output if -o is absent.
  [[nodiscard]] virtual bool defaults_to_stdout(const Request& /*request*/) const { return false; }
  /// Whether -o and --truth take frames, and so may name folders.
  [[nodiscard]] virtual bool writes_frames(const Request& /*request*/) const { return false; }
  /// Whether every process under `mpirun` takes part, and not the first alone.
  [[nodiscard]] virtual bool is_shared(const Request& /*request*/) const { return false; }
  /// Whether Ctrl-C is its normal end. It then prints for itself, and its outcome is not shown.
  [[nodiscard]] virtual bool runs_until_stopped() const { return false; }

  virtual Outcome run(const Request& request, Outputs& outputs) = 0;
};

struct NamedCommand {
  const char* name;
  const char* help;
  std::shared_ptr<Command> command;
};

using Commands = std::vector<NamedCommand>;

Commands fill_commands();
Commands anomaly_commands();
Commands compare_commands();
Commands inspect_commands();
Commands generate_commands();
Commands separate_commands();
Commands mask_commands();
Commands serve_commands();
Commands federate_commands();
Commands map_commands();
Commands load_commands();
Commands route_commands();
Commands feature_commands();
Commands device_commands();

/// Null if the command line only asked for help or the version, which are then printed.
std::shared_ptr<Command> parse_arguments(int count, const char* const* arguments, Request& request);

}  // namespace gapless::cli

// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <iostream>

#include "command.hpp"
#include "command_line.hpp"
#include "examples.hpp"
#include "gapless/error.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

/// All of them, unless `first_word` names one. The others would only slow a call from Python.
Commands commands_for(std::string_view first_word) {
  Commands all;
  for (const auto family :
       {fill_commands, anomaly_commands, compare_commands, inspect_commands, generate_commands,
        separate_commands, mask_commands, serve_commands, federate_commands, map_commands,
        load_commands, route_commands, feature_commands, device_commands}) {
    for (const NamedCommand& named : family()) {
      if (named.name == first_word) return {named};
      all.push_back(named);
    }
  }
  return all;
}

}  // namespace

struct Parser {
  /// Declaring all options costs a call from Python more than all else that it adds.
  [[nodiscard]] bool leaves_out(std::string_view name) const {
    if (!is_call || !name.starts_with('-')) return false;
    const std::string_view long_name = name.substr(name.rfind(',') + 1);
    return std::ranges::none_of(
        words, [&](std::string_view word) { return word.substr(0, word.find('=')) == long_name; });
  }

  CLI::App& app;
  std::span<const char* const> words;
  bool is_call;  ///< From Python, which gives options by their long names and asks for no help.
};

CLI::Option* Option::declared() const {
  if (option_ != nullptr) return option_;
  CLI::Option* earlier = parser_->app.get_option_no_throw(name_.substr(name_.rfind(',') + 1));
  return earlier != nullptr ? earlier : parser_->app.add_option(name_);
}

Option Option::required() {
  declared()->required();
  return *this;
}

Option Option::repeatable() {
  if (option_ != nullptr) option_->trigger_on_parse();
  return *this;
}

Option Option::excludes(const Option& other) {
  if (option_ != nullptr && other.option_ != nullptr) option_->excludes(other.option_);
  return *this;
}

Option Option::needs(const Option& other) {
  if (option_ != nullptr) option_->needs(other.declared());
  return *this;
}

Option Section::text(const std::string& name, const std::string& kind, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
  if (command_.leaves_out(name)) return {command_, name, nullptr};
  CLI::Option* option = command_.app.add_option_function<std::string>(name, take, help);
  return {command_, name, option->type_name(kind)->group(title_)};
}

Option Section::word(const std::string& name, const std::string& kind, std::string& target,
                     const std::string& help) {
  return text(name, kind, help, [&target, name](const std::string& value) {
    if (value.empty()) reject_value(name, value, "a name");
    target = value;
  });
}

Option Section::list(const std::string& name, const std::string& kind,
                     std::vector<std::string>& target, const std::string& help) {
  CLI::Option* option = command_.app.add_option(name, target, help)->type_name(kind)->group(title_);
  if (name.starts_with('-')) option->delimiter(',')->allow_extra_args(false);
  return {command_, name, option};
}

Option Section::flag(const std::string& name, const std::string& help,
                     const std::function<void()>& take) {
  if (command_.leaves_out(name)) return {command_, name, nullptr};
  return {command_, name, command_.app.add_flag_callback(name, take, help)->group(title_)};
}

void keep_given_options(Parser& command, std::vector<std::string>& given) {
  command.app.parse_complete_callback([&app = command.app, &given] {
    for (const CLI::Option* option : app.get_options()) {
      if (option->count() == 0 || !option->nonpositional() || option->get_group() == "Running")
        continue;
      for (const std::string& value : option->results()) {
        given.push_back(option->get_name());
        if (option->get_expected_min() > 0) given.push_back(value);
      }
    }
  });
}

std::shared_ptr<Command> parse_arguments(int count, const char* const* arguments,
                                         Request& request) {
  CLI::App program("Gapless fills the holes in tables of measurements.", "gapless");
  program.get_formatter()->column_width(34);
  program.set_version_flag("--version", "gapless " GAPLESS_VERSION);
  program.require_subcommand(0, 1);
  const std::span words(arguments, count);
  std::shared_ptr<Command> chosen;
  for (const NamedCommand& named : commands_for(count > 1 ? arguments[1] : "")) {
    Parser parser{*program.add_subcommand(named.name, named.help), words, request.held != nullptr};
    parser.app.callback([&chosen, named] { chosen = named.command; });
    if (std::ranges::count(words, std::string_view(named.name)) == 0) continue;
    named.command->declare(parser, request);
    add_common(parser, request);
    parser.app.footer("Example:\n  gapless " + std::string(example_of(named.name)));
  }
  // Only now, or every command would inherit it.
  program.footer(
      "Try:\n  gapless generate traffic -o traffic.csv\n  gapless fill traffic.csv -o filled.csv");
  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& finished) {
    program.exit(finished);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = program.get_subcommands();
    const std::string command = named.empty() ? "" : named.front()->get_name() + " ";
    throw Error(ErrorKind::bad_option,
                std::string(error.what()) + "; see `gapless " + command + "--help`");
  }
  if (!chosen) {
    std::cerr << program.help();
    throw Error(ErrorKind::bad_option, "name one of the commands above");
  }
  return chosen;
}

}  // namespace gapless::cli

// Declaring options without including CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "values.hpp"

namespace CLI {
class Option;
}  // namespace CLI

namespace gapless::cli {

/// That of one command.
struct Parser;

class Option {
 public:
  /// `option` is null if it was left out, which only one that is not given can be.
  Option(Parser& parser, std::string name, CLI::Option* option)
      : parser_(&parser), name_(std::move(name)), option_(option) {}

  Option required();
  /// It may be given again, and each value is taken.
  Option repeatable();
  Option excludes(const Option& other);
  Option needs(const Option& other);

 private:
  /// For one that was left out, an empty one of its name, so that an error can name it.
  [[nodiscard]] CLI::Option* declared() const;

  Parser* parser_;
  std::string name_;
  CLI::Option* option_;
};

/// Declares one section of a command's options. A name without dashes is positional.
class Section {
 public:
  Section(Parser& command, std::string title) : command_(command), title_(std::move(title)) {}

  Option text(const std::string& name, const std::string& kind, const std::string& help,
              const std::function<void(const std::string&)>& take);
  /// Any text but an empty one.
  Option word(const std::string& name, const std::string& kind, std::string& target,
              const std::string& help);
  /// Separated by commas; or as many arguments, if it is positional.
  Option list(const std::string& name, const std::string& kind, std::vector<std::string>& target,
              const std::string& help);
  Option flag(const std::string& name, const std::string& help, const std::function<void()>& take);

  template <class Number, class Target>
  Option number(const std::string& name, Target& target, const std::string& help) {
    return text(
        name, std::is_integral_v<Number> ? "N" : "X", help,
        [&target, name](const std::string& value) { target = parse_number<Number>(name, value); });
  }

  /// `target` is an enumeration, or an optional one.
  template <class Target>
  Option choice(const std::string& name, Target& target, const std::string& help) {
    using Choice = typename decltype(std::optional(target))::value_type;
    return text(name, list_of<Choice>(), help, [&target, name](const std::string& value) {
      target = parse_choice<Choice>(name, value);
    });
  }

 private:
  Parser& command_;
  std::string title_;
};

}  // namespace gapless::cli

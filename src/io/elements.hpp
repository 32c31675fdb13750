// XML and JSON as streams of nested elements. No tree is built, and nothing else is ever read.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "io/input.hpp"

namespace gapless {

/// An element of XML or a value of JSON. Its views last as long as the call that gets it.
struct Element {
  /// Empty if there is none.
  [[nodiscard]] std::string_view attribute(std::string_view wanted) const;

  std::string_view name;  ///< The tag or the key; "*" within a JSON array.
  /// The names from the top down, such as "/xport/meta/step" or "/data/result/*".
  std::string_view path;
  /// At the element's end, its text without padding. JSON's null has none, and its arrays and
  /// objects have "[]" and "{}".
  std::string_view text;
  const char* place = nullptr;              ///< In the input.
  const char* const* attributes = nullptr;  ///< At its start, names and values in turn.
};

/// Either may be empty.
struct ElementVisitor {
  std::function<void(const Element&)> open;
  std::function<void(const Element&)> close;
};

enum class Markup { none, xml, json };

Markup markup_of(std::string_view text);

/// Refuses a document that declares entities.
void walk_xml(const Context& context, const Input& input, const ElementVisitor& visitor);
void walk_json(const Context& context, const Input& input, const ElementVisitor& visitor);
/// Either of the two, as `markup_of` says.
void walk_elements(const Context& context, const Input& input, const ElementVisitor& visitor);

/// The first path that `is_wanted` takes, or nothing. What follows it is not read.
std::string find_path(const Context& context, const Input& input,
                      const std::function<bool(std::string_view)>& is_wanted);
/// The path of the outermost element of XML.
std::string root_path(const Context& context, const Input& input);

/// The elements that have begun and not yet ended, as a parser tells of them.
class OpenElements {
 public:
  OpenElements(const Input& input, const ElementVisitor& visitor)
      : input_(input), visitor_(visitor) {}

  void open(std::string_view name, const char* place, const char* const* attributes = nullptr);
  void close(std::string_view text, const char* place);

 private:
  const Input& input_;
  const ElementVisitor& visitor_;
  std::string names_;
  std::string path_;  ///< As `names_`, but a slash within a name is masked.
  std::vector<std::size_t> starts_;
};

}  // namespace gapless

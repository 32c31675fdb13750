#include "io/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "io/csv_syntax.hpp"
#include "io/limits.hpp"

namespace gapless {
namespace {

/// Ends a walk early.
struct PathFound : std::exception {};

}  // namespace

std::string_view Element::attribute(std::string_view wanted) const {
  for (const char* const* pair = attributes; pair != nullptr && *pair != nullptr; pair += 2) {
    if (wanted == pair[0]) return pair[1];
  }
  return {};
}

Markup markup_of(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = trim(text.substr(0, 4096));
  for (const std::string_view start :
       {"<?xml", "<!", "<graphml", "<xport", "<TrafficMatrixFile", "<domain "}) {
    if (text.starts_with(start)) return Markup::xml;
  }
  if (!text.starts_with('{')) return Markup::none;
  text = trim(text.substr(1));
  return text.starts_with('"') || text.starts_with("about:") ? Markup::json : Markup::none;
}

void walk_elements(const Context& context, const Input& input, const ElementVisitor& visitor) {
  (markup_of(input.bytes()) == Markup::json ? walk_json : walk_xml)(context, input, visitor);
}

std::string find_path(const Context& context, const Input& input,
                      const std::function<bool(std::string_view)>& is_wanted) {
  std::string path;
  const auto open = [&](const Element& element) {
    if (!is_wanted(element.path)) return;
    path = element.path;
    throw PathFound();
  };
  try {
    walk_elements(context, input, {open, {}});
  } catch (const PathFound&) {
    return path;
  }
  return {};
}

std::string root_path(const Context& context, const Input& input) {
  return find_path(context, input, [](std::string_view) { return true; });
}

void OpenElements::open(std::string_view name, const char* place, const char* const* attributes) {
  if (std::ssize(starts_) == deepest_nesting) {
    input_.reject(place,
                  fmt::format("is nested more than {} deep, as no real file is", deepest_nesting));
  }
  names_ += '/';
  path_ += '/';
  starts_.push_back(names_.size());
  names_ += name;
  for (const char letter : name) path_ += letter == '/' ? '|' : letter;
  if (visitor_.open) visitor_.open({name, path_, {}, place, attributes});
}

void OpenElements::close(std::string_view text, const char* place) {
  const std::size_t start = starts_.back();
  if (visitor_.close) visitor_.close({std::string_view(names_).substr(start), path_, text, place});
  starts_.pop_back();
  names_.resize(start - 1);
  path_.resize(start - 1);
}

}  // namespace gapless

#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "store/archive.hpp"
#include "store/spellings.hpp"

namespace gapless {

/// Hands out the entries of an archive, each checked against what the code relies on.
class Entries {
 public:
  Entries(const Context& context, const std::string& path, const ArchiveKind& kind)
      : source_{Input(context, path), kind}, archive_(read_archive(source_)) {}

  [[nodiscard]] bool has_word(const std::string& name) const {
    return archive_.words.contains(name);
  }

  [[nodiscard]] bool has_array(const std::string& name) const {
    return archive_.arrays.contains(name);
  }

  template <class Choice, std::size_t count>
  Choice choice(const std::string& name, const Spellings<Choice, count>& spellings) {
    const std::string& word = entry(archive_.words, name);
    for (const auto& [value, spelling] : spellings) {
      if (spelling == word) return value;
    }
    source_.reject_as_newer("has the " + name + " '" + word + "'");
  }

  double size(const std::string& name) {
    const double value = entry(archive_.numbers, name);
    require(value >= 0, name);
    return value;
  }

  int count(const std::string& name) {
    const double value = size(name);
    require(value <= std::numeric_limits<int>::max(), name);
    return static_cast<int>(value);
  }

  double number_or(const std::string& name, double absent) {
    return archive_.numbers.contains(name) ? archive_.numbers[name] : absent;
  }

  std::vector<double> array(const std::string& name, std::int64_t length) {
    std::vector<double>& values = entry(archive_.arrays, name);
    require(std::ssize(values) == length, name);
    return std::move(values);
  }

  std::vector<double> array_or_none(const std::string& name) {
    return std::move(archive_.arrays[name]);
  }

  /// By the rest of their names.
  std::map<std::string, std::vector<float>> floats_under(const std::string& prefix) {
    std::map<std::string, std::vector<float>> found;
    for (auto& [name, values] : archive_.floats) {
      if (name.starts_with(prefix)) found[name.substr(prefix.size())] = std::move(values);
    }
    return found;
  }

  std::vector<std::string> texts_or_none(const std::string& name, std::int64_t length) {
    std::vector<std::string>& texts = archive_.texts[name];
    require(texts.empty() || std::ssize(texts) == length, name);
    return std::move(texts);
  }

  void require(bool holds, const std::string& name) const {
    if (!holds) source_.reject_as_damaged(name + " is absent or does not fit the rest");
  }

 private:
  template <class T>
  T& entry(std::map<std::string, T>& entries, const std::string& name) {
    require(entries.contains(name), name);
    return entries[name];
  }

  ArchiveInput source_;
  Archive archive_;
};

}  // namespace gapless

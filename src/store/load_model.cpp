#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "gapless/model.hpp"
#include "store/archive.hpp"
#include "store/spellings.hpp"

namespace gapless {
namespace {

/// Hands out the entries of a model file, each checked against what the code relies on.
class Entries {
 public:
  Entries(const Context& context, const std::string& path)
      : input_(context, path), archive_(read_archive(input_)) {}

  [[nodiscard]] bool has_word(const std::string& name) const {
    return archive_.words.contains(name);
  }

  template <class Choice, std::size_t count>
  Choice choice(const std::string& name, const Spellings<Choice, count>& spellings) {
    const std::string& word = entry(archive_.words, name);
    for (const auto& [value, spelling] : spellings) {
      if (spelling == word) return value;
    }
    reject_as_newer(input_, "has the " + name + " '" + word + "'");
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

  std::vector<std::string> texts_or_none(const std::string& name, std::int64_t length) {
    std::vector<std::string>& texts = archive_.texts[name];
    require(texts.empty() || std::ssize(texts) == length, name);
    return std::move(texts);
  }

  void require(bool holds, const std::string& name) const {
    if (!holds) reject_as_damaged(input_, name + " is absent or does not fit the rest");
  }

 private:
  template <class T>
  T& entry(std::map<std::string, T>& entries, const std::string& name) {
    require(entries.contains(name), name);
    return entries[name];
  }

  Input input_;
  Archive archive_;
};

Limits read_limits(Entries& entries) {
  return {.bounds = {entries.number_or("limits.min", -unlimited),
                     entries.number_or("limits.max", unlimited)},
          .min_is_inferred = entries.count("limits.min_is_inferred") != 0,
          .max_gap = entries.number_or("limits.max_gap", unlimited),
          .step = entries.size("limits.step")};
}

std::vector<Sample> read_last_samples(Entries& entries, int columns) {
  const std::vector<double> times = entries.array("last.times", columns);
  const std::vector<double> values = entries.array("last.values", columns);
  std::vector<Sample> samples(columns);
  for (int column = 0; column < columns; ++column) {
    samples[column] = {.time = times[column], .value = values[column]};
  }
  return samples;
}

Holdout read_holdout(Entries& entries) {
  const std::vector<double> errors = entries.array("holdout.errors", 4);
  return {.cells = entries.count("holdout.cells"),
          .accuracy = {errors[0], errors[1]},
          .baseline = entries.choice("holdout.baseline", baseline_spellings),
          .baseline_accuracy = {errors[2], errors[3]}};
}

AlsPart read_als(Entries& entries, int columns) {
  AlsPart als{
      .rank = entries.count("als.rank"),
      .ridge = entries.size("als.ridge"),
      .offsets = entries.count("als.offsets") != 0,
      .offset_ridge = entries.size("als.offset_ridge"),
      .precision = entries.choice("als.precision", precision_spellings),
      .scaling = {entries.array("als.centres", columns), entries.array("als.scales", columns)}};
  entries.require(als.rank <= columns && (als.rank > 0 || als.offsets), "als.rank");
  als.right.rows =
      std::ranges::count_if(als.scaling.scales, [](double scale) { return scale > 0; });
  als.right.columns = std::int64_t{als.rank} + (als.offsets ? 2 : 0);
  als.right.values = entries.array("als.right", als.right.rows * als.right.columns);
  return als;
}

}  // namespace

Model load_model(const Context& context, const std::string& path) {
  Entries entries(context, path);
  auto parts = std::make_shared<Model::Parts>();
  // First, so that a method from the future is named as that and not as damage.
  parts->method = entries.choice("method", method_spellings);
  parts->time = entries.choice("time", time_spellings);
  const int columns = entries.count("columns");
  parts->column_means = entries.array("columns.means", columns);
  parts->column_labels = entries.texts_or_none("columns.labels", columns);
  parts->limits = read_limits(entries);
  const bool needs_time = parts->method == Method::interpolate || parts->limits.limits_gaps();
  entries.require(parts->time != TimeKind::none || !needs_time, "time");
  if (parts->time != TimeKind::none) parts->last_samples = read_last_samples(entries, columns);
  if (entries.has_word("holdout.baseline")) parts->holdout = read_holdout(entries);
  if (parts->method == Method::als) parts->als = read_als(entries, columns);
  return Model(std::move(parts));
}

}  // namespace gapless

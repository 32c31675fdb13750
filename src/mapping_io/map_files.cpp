#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "gapless/words.hpp"
#include "io/batches.hpp"
#include "io/labelled_output.hpp"
#include "io/named_csv.hpp"
#include "mapping/check_rules.hpp"
#include "mapping/device_mapping.hpp"
#include "mapping_io/map_page.hpp"
#include "mapping_io/value_files.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

using Results = std::variant<std::vector<float>, std::vector<double>, std::vector<std::int64_t>>;

struct Job {
  const Context& context;
  const MapOptions& options;
  Device& device;
  const SourceValues& values;
  const NamedRules& rules;

  [[noreturn]] void reject_overflow(std::int64_t target, std::string_view advice) const {
    throw Error(ErrorKind::bad_input, fmt::format("the value of the target {} is too large for {}",
                                                  excerpt(rules.targets.labels()[target]), advice));
  }

  template <class T, class Stored>
  [[nodiscard]] std::vector<T> map(const std::vector<std::vector<Stored>>& vectors) const {
    std::vector<T> input;
    input.reserve(vectors.size() * rules.sources);
    for (const std::vector<Stored>& vector : vectors) {
      input.insert(input.end(), vector.begin(), vector.end());
      input.push_back(folds::hole<T>());
    }
    std::vector<T> results(vectors.size() * rules.targets.size());
    map_values_on(context, device, rules.rules(), Vectors<T>{input, results}, options.is_racy);
    const auto infinite = std::ranges::find_if(results, [](T value) { return std::isinf(value); });
    if (infinite != results.end()) {
      reject_overflow(
          (infinite - results.begin()) % rules.targets.size(),
          sizeof(T) == 4 ? "float32; use --precision float64" : "float64; use a larger unit");
    }
    return results;
  }

  Results map_in_best_type(MapSummary& summary) const {
    const bool is_exact = !values.integers.empty() &&
                          std::ranges::all_of(rules.weights, is_integer_weight) &&
                          std::ranges::count(rules.operators, Operator::mean) == 0;
    const bool is_free = options.precision == MapPrecision::automatic;
    summary.precision = options.precision;
    if (options.precision == MapPrecision::float32) return map<float>(values.reals);
    if (options.precision == MapPrecision::int64 || (is_free && is_exact)) {
      try {
        summary.precision = MapPrecision::int64;
        return map<std::int64_t>(values.integers);
      } catch (const TargetOverflow& overflow) {
        if (!is_free) reject_overflow(overflow.target, "int64; use --precision float64");
        summary.warnings.push_back(fmt::format(
            "the value of the target {} is too large for int64, so all are rounded to float64",
            excerpt(rules.targets.labels()[overflow.target])));
      }
    } else if (is_free && !values.first_too_long.empty()) {
      summary.warnings.push_back(
          values.first_too_long +
          ": a whole number is rounded to float64; for exact results, all "
          "values and weights must be whole, and a mean needs --precision int64");
    }
    summary.precision = MapPrecision::float64;
    return map<double>(values.reals);
  }
};

void count_sources(const SourceValues& values, const NamedRules& rules, MapSummary& summary) {
  std::vector<bool> is_used(rules.sources);
  for (std::size_t rule = 0; rule < rules.to.size(); ++rule) {
    if (rules.to[rule] != no_target && rules.from[rule] < rules.sources)
      is_used[rules.from[rule]] = true;
  }
  for (std::int32_t source = 0; source < values.ids.size(); ++source) {
    summary.unused_sources += is_used[source] ? 0 : 1;
    for (const std::vector<double>& vector : values.reals) {
      summary.holes += is_used[source] && std::isnan(vector[source]) ? 1 : 0;
    }
  }
  if (summary.holes == 0) return;
  summary.warnings.push_back(fmt::format("the results leave out {} among the values",
                                         words::counted(summary.holes, "hole")));
}

template <class T>
void write_targets(const Job& job, const std::vector<T>& results, Output& output) {
  const std::vector<std::string>& ids = job.rules.targets.labels();
  std::string header = "id";
  for (const std::string& name : job.values.columns) append_id(header += ',', name);
  output.write(header + '\n');
  const auto print = [&](std::int64_t begin, std::int64_t end, std::string& text) {
    for (std::int64_t target = begin; target < end; ++target) {
      append_id(text, ids[target]);
      for (std::size_t at = target; at < results.size(); at += ids.size()) {
        text += ',';
        if (folds::is_hole(results[at])) continue;
        if constexpr (std::is_integral_v<T>) {
          text += std::to_string(results[at]);
        } else {
          append_exact(text, results[at]);
        }
      }
      text += '\n';
    }
  };
  write_pieces(job.context, output, std::ssize(ids), rows_per_piece(std::ssize(job.values.columns)),
               print);
}

}  // namespace

MapSummary map_files(const Context& context, const MapOptions& options, const MapPaths& paths,
                     Outputs& outputs) {
  require_option(!paths.values.empty(), "name at least one file of values");
  const auto device = open_for_mapping(context);
  Output& output = open_labelled_output(outputs, paths.output);
  const SourceValues values = read_values(context, options, paths.values);
  const NamedRules rules = read_rules(context, options, paths.rules, values.ids);
  MapSummary summary{.sources = values.ids.size(),
                     .vectors = std::ssize(values.columns),
                     .rules = std::ssize(rules.to),
                     .targets = rules.targets.size(),
                     .levels = rules.levels,
                     .unknown_rules = rules.unknown_rules,
                     .device = device->name(),
                     .warnings = values.warnings};
  summary.warnings.insert(summary.warnings.end(), rules.warnings.begin(), rules.warnings.end());
  count_sources(values, rules, summary);

  const Job job{context, options, *device, values, rules};
  std::vector<double> first_vector;
  const auto write = [&]<class T>(const std::vector<T>& results) {
    summary.empty_results = std::ranges::count_if(results, folds::is_hole<T>);
    write_targets(job, results, output);
    for (const T value : std::span(results).first(summary.targets)) {
      first_vector.push_back(folds::is_hole(value) ? folds::hole<double>()
                                                   : static_cast<double>(value));
    }
  };
  std::visit(write, job.map_in_best_type(summary));
  if (!paths.report.empty())
    write_map_page(paths, summary, rules, values.columns, first_vector, outputs);
  return summary;
}

}  // namespace gapless

#include "service/job_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "complete/check_options.hpp"
#include "core/require.hpp"
#include "service/protocol.hpp"
#include "service/spelling.hpp"

namespace gapless::service {
namespace {

template <class Options, class Visit>
void for_fill_parameters(Options& options, const Visit& visit) {
  auto& fill = options.fill;
  visit("method", fill.method);
  visit("effort", fill.effort);
  visit("rank", fill.rank);
  visit("ridge", fill.ridge);
  visit("offsets", fill.offsets);
  visit("precision", fill.precision);
  visit("tolerance", fill.tolerance);
  visit("als-step", fill.solver_step);
  visit("epochs", fill.epochs);
  visit("min", fill.min);
  visit("max", fill.max);
  visit("seed", options.seed);
}

template <class Options, class Visit>
void for_parameters(Options& options, const Visit& visit) {
  for_fill_parameters(options, visit);
  visit("sparse-columns", options.sparse_columns);
  visit("join", options.join.name);
  visit("owners", options.join.owners);
  visit("rows-digest", options.join.rows);
  visit("vectors-digest", options.join.vectors);
}

http::Headers parameters_of(const JobOptions& options) {
  http::Headers all;
  for_parameters(options, [&](const char* name, const auto& value) {
    all.emplace_back(name, spelled(value));
  });
  return all;
}

void check_terms(const JoinTerms& join) {
  if (join.name.empty()) {
    return require_option(join.owners == 1 && join.rows.empty() && join.vectors.empty(),
                          "owners and the digests belong to a joint job; name it with join");
  }
  require_option(join.owners >= 2 && join.owners <= most_owners,
                 fmt::format("a joint job has 2 to {} owners", most_owners));
}

}  // namespace

JobOptions options_in(const http::Headers& query) {
  JobOptions options;
  for (const auto& parameter : query) {
    const std::string& given = parameter.first;
    bool is_known = false;
    for_parameters(options, [&](std::string_view name, auto& value) {
      if (name != given) return;
      is_known = true;
      require_option(take(parameter.second, value),
                     fmt::format("the parameter {} cannot be {}", name, excerpt(parameter.second)));
    });
    require_option(is_known, "a job has no parameter " + excerpt(given));
    require_option(std::ranges::count(query, given, &http::Headers::value_type::first) == 1,
                   "the parameter " + given + " is given twice");
  }
  check_options(options.fill, {});
  check_terms(options.join);
  require_option(options.sparse_columns.value_or(1) >= 1, "sparse-columns must be at least 1");
  return options;
}

std::string query_of(const JobOptions& options) {
  const http::Headers defaults = parameters_of({});
  std::string query;
  for (const auto& parameter : parameters_of(options)) {
    if (std::ranges::count(defaults, parameter) > 0) continue;
    query += fmt::format("{}{}={}", query.empty() ? "?" : "&", parameter.first, parameter.second);
  }
  return query;
}

std::string first_difference(const JobOptions& first, const JobOptions& second) {
  const http::Headers others = parameters_of(second);
  std::string found;
  for_fill_parameters(first, [&](const char* name, const auto& value) {
    const http::Headers::value_type own{name, spelled(value)};
    if (found.empty() && std::ranges::count(others, own) == 0) found = name;
  });
  return found;
}

}  // namespace gapless::service

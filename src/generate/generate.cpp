#include "gapless/generate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/require.hpp"
#include "generate/examples.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

bool is_traffic(Example example) {
  return example == Example::traffic || example == Example::counters;
}

Recipe defaults_of(Example example) {
  // A week between 8 routers.
  if (is_traffic(example)) return {2016, 56, 4, 0.8, 0.05};
  if (example == Example::low_rank) return {1000, 1000, 10, 0.5, 0};
  return {2000, 500, 5, 0.1, 0.3};
}

Recipe recipe_of(const GenerateOptions& options) {
  const Recipe usual = defaults_of(options.example);
  const Recipe recipe{options.rows.value_or(usual.rows),
                      options.columns.value_or(usual.columns),
                      options.rank.value_or(usual.rank),
                      options.known.value_or(usual.known),
                      options.noise.value_or(usual.noise),
                      options.with_truth,
                      options.events,
                      options.example == Example::counters};
  require_option(
      std::min(recipe.rows, recipe.columns) >= 1 &&
          std::max(recipe.rows, recipe.columns) <= std::numeric_limits<std::int32_t>::max(),
      "--rows and --columns must lie between 1 and 2147483647");
  require_option(recipe.rank >= 1, "--rank must be at least 1");
  require_option(recipe.known > 0 && recipe.known <= 1,
                 "--known must be a share above 0 and at most 1");
  require_option(std::isfinite(recipe.noise) && recipe.noise >= 0, "--noise must not be negative");
  require_option(recipe.events >= 0 && recipe.events / recipe.rows <= recipe.columns,
                 "--events must be from 0 to the number of cells");
  require_option(recipe.events == 0 || is_traffic(options.example), "--events is for traffic");
  require_option(options.example != Example::counters || options.precision != Precision::float32,
                 "counters need all their digits; leave out --precision");
  return recipe;
}

template <class T>
Generated dense_example(const Context& context, Example example, const Recipe& recipe) {
  return is_traffic(example) ? traffic_example<T>(context, recipe)
                             : low_rank_example<T>(context, recipe);
}

std::int64_t bytes_needed(const GenerateOptions& options, const Recipe& recipe) {
  const double cells = static_cast<double>(recipe.rows) * recipe.columns;
  const double dense =
      (options.precision == Precision::float32 ? 4 : 8) * (recipe.with_truth ? 2 : 1);
  const double factors = 8.0 * recipe.rank * (recipe.rows + recipe.columns);
  const double table = cells * (options.example == Example::ratings ? 24 * recipe.known : dense);
  return static_cast<std::int64_t>(std::min(table + factors, 0x1p62));
}

}  // namespace

DenseMatrix<double> gaussian_factor(const Random& random, std::int64_t rows, int rank,
                                    double deviation) {
  DenseMatrix<double> factor{rows, rank, std::vector<double>(rows * rank)};
  for (std::size_t at = 0; at < factor.values.size(); ++at) {
    factor.values[at] = deviation * random.normal(at);
  }
  return factor;
}

Generated generate(const Context& context, const GenerateOptions& options) {
  const Recipe recipe = recipe_of(options);
  require_memory("this example", bytes_needed(options, recipe), host_budget(context));
  if (options.example == Example::ratings) return ratings_example(context, recipe);
  return options.precision == Precision::float32
             ? dense_example<float>(context, options.example, recipe)
             : dense_example<double>(context, options.example, recipe);
}

}  // namespace gapless

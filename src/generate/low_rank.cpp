#include <cmath>
#include <utility>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "generate/examples.hpp"
#include "lowrank/completion.hpp"

namespace gapless {

template <class T>
Generated low_rank_example(const Context& context, const Recipe& recipe) {
  report_progress(context, "generating", 0);
  const double deviation = std::pow(recipe.rank, -0.25);
  const Factors factors{
      gaussian_factor(random_for(context, Draw::left), recipe.rows, recipe.rank, deviation),
      gaussian_factor(random_for(context, Draw::right), recipe.columns, recipe.rank, deviation)};
  DenseMatrix<T> cells{recipe.rows, recipe.columns, std::vector<T>(recipe.rows * recipe.columns)};
  estimate_rows(context, factors, 0, recipe.rows, cells.values.data());

  report_progress(context, "generating", 0.5);
  Generated generated;
  if (recipe.with_truth) generated.truth = Table{cells};
  const Random holes = random_for(context, Draw::holes);
  const Random noise = random_for(context, Draw::noise);
  const auto spoil = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t at = begin; at < end; ++at) {
      if (holes.uniform(at) >= recipe.known) {
        cells.values[at] = hole<T>;
      } else if (recipe.noise > 0) {
        cells.values[at] += static_cast<T>(recipe.noise * noise.normal(at));
      }
    }
  };
  parallel_ranges(thread_count(context), std::ssize(cells.values), 1 << 16, spoil);
  generated.table.values = std::move(cells);
  return generated;
}

template Generated low_rank_example<float>(const Context&, const Recipe&);
template Generated low_rank_example<double>(const Context&, const Recipe&);

}  // namespace gapless

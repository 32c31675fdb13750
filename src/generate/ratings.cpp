// Stars are a user's and an item's bias, plus taste of low rank, plus noise. The cost follows the
// number of ratings and not of cells.
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/progress.hpp"
#include "generate/examples.hpp"

namespace gapless {
namespace {

// For each known rating, this many more are kept as the truth.
constexpr double truth_share = 0.1;

class Stars {
 public:
  Stars(const Context& context, const Recipe& recipe)
      : recipe_(recipe),
        users_(random_for(context, Draw::left)),
        noise_(random_for(context, Draw::noise)),
        items_(gaussian_factor(random_for(context, Draw::right), recipe.columns, recipe.rank + 1,
                               1)) {}

  [[nodiscard]] double of(std::int64_t user, std::int64_t item) const {
    const std::int64_t first = user * items_.columns;
    double taste = 0;
    for (int part = 1; part <= recipe_.rank; ++part) {
      taste += users_.normal(first + part) * items_(item, part);
    }
    const double stars = 3.4 + 0.35 * (users_.normal(first) + items_(item, 0)) +
                         0.8 * taste / std::sqrt(recipe_.rank) +
                         recipe_.noise * noise_.normal(user * recipe_.columns + item);
    return std::clamp(std::round(stars), 1.0, 5.0);
  }

 private:
  Recipe recipe_;
  Random users_;
  Random noise_;
  DenseMatrix<double> items_;
};

/// Calls `visit(item)` in rising order for about `share` of the items, the early ones more often.
template <class Visit>
void for_chosen_items(const Random& random, std::int64_t items, double share, const Visit& visit) {
  const double tilt = std::min(0.9, 1 / share - 1);
  const double highest = share * (1 + tilt);
  double item = -1;
  for (std::uint64_t draw = 0;; draw += 2) {
    // Skips as if every item had the highest chance, and then turns some of them down.
    item += 1;
    if (highest < 1) item += std::floor(std::log1p(-random.uniform(draw)) / std::log1p(-highest));
    const double place = item / static_cast<double>(items);
    if (place >= 1) return;
    if (random.uniform(draw + 1) * highest < share * (1 + tilt * (1 - 2 * place))) {
      visit(static_cast<std::int32_t>(item));
    }
  }
}

std::vector<std::string> numbered(const std::string& prefix, std::int64_t count) {
  std::vector<std::string> labels(count);
  for (std::int64_t at = 0; at < count; ++at) labels[at] = prefix + std::to_string(at + 1);
  return labels;
}

}  // namespace

Generated ratings_example(const Context& context, const Recipe& recipe) {
  const Stars stars(context, recipe);
  const Random choices = random_for(context, Draw::holes);
  const Random split = random_for(context, Draw::outages);
  const double share = std::min(1.0, recipe.known * (1 + truth_share));
  SparseMatrix known{recipe.rows, recipe.columns, {0}};
  SparseMatrix truth = known;
  for (std::int64_t user = 0; user < recipe.rows; ++user) {
    if (user % 4096 == 0) {
      report_progress(context, "generating",
                      static_cast<double>(user) / static_cast<double>(recipe.rows));
    }
    for_chosen_items(Random(choices.bits(user), 0), recipe.columns, share, [&](std::int32_t item) {
      const bool is_known = split.uniform(user * recipe.columns + item) * share < recipe.known;
      SparseMatrix& cells = is_known ? known : truth;
      cells.column_indices.push_back(item);
      cells.values.push_back(stars.of(user, item));
    });
    known.row_starts.push_back(std::ssize(known.values));
    truth.row_starts.push_back(std::ssize(truth.values));
  }

  Generated generated{
      {std::move(known), numbered("u", recipe.rows), numbered("i", recipe.columns)}};
  if (recipe.with_truth) {
    generated.truth = {std::move(truth), generated.table.row_labels, generated.table.column_labels};
  }
  return generated;
}

}  // namespace gapless

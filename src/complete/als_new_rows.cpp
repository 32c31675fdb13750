#include "complete/als_new_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "classic/constraints.hpp"
#include "complete/als_estimator.hpp"
#include "complete/als_robust.hpp"

namespace gapless {
namespace {

using Places = std::vector<std::int64_t>;

/// With places that vary alike and independently over the rows, the noise is the right ridge.
DenseMatrix<double> whitened_right(const PartedFactors& factors) {
  if (!factors.split) return classic::column_coordinates(factors.stacked);
  std::vector<Factors> parts = unstack(*factors.split, factors.stacked);
  for (Factors& part : parts) part.right = classic::column_coordinates(part);
  return stack(*factors.split, parts).right;
}

AlsRecipe recipe_of(const AlsMember& member) {
  if (member.noise == 0) return member.recipe;
  return {{.rank = static_cast<int>(member.right.columns), .ridge = member.noise}};
}

/// The frame's columns, in `count` parts from `first` on of a factor that has `parts`.
DenseMatrix<double> right_for(const AlsMember& member, const Places& lines, int parts, int first,
                              int count) {
  Places picked;
  for (std::int64_t part = first; part < first + count; ++part) {
    for (const std::int64_t line : lines)
      picked.push_back(line + part * (member.right.rows / parts));
  }
  return rows_of(member.right, picked);
}

RowGroups nearest_parts(const AlsSetup& setup, const AlsMember& member, const Places& lines,
                        int parts) {
  // Every part fits a thin row exactly, and then the size of its factor must decide.
  constexpr double least_ridge = 1e-3;
  AlsSettings settings = with_clip(recipe_of(member), unlimited).settings;
  settings.ridge = std::max(settings.ridge, least_ridge);
  const KnownCells known(setup.job.table);
  AlsProblem problem(setup.job.context, setup);
  RowGroups groups{parts, std::vector<std::int32_t>(setup.frame.rows.size())};
  std::vector<double> least_costs(groups.of_row.size(), unlimited);
  for (int part = 0; part < parts; ++part) {
    const Factors fit =
        problem.fit_rows(settings, right_for(member, lines, parts, part, 1)).stacked;
    for (std::int64_t row = 0; row < fit.left.rows; ++row) {
      const double* own = &fit.left(row, 0);
      double cost = settings.ridge * std::inner_product(own, own + settings.rank, own, 0.0);
      setup.frame.for_scaled_row(known, row, [&](std::int32_t column, double value) {
        cost += std::pow(value - fit.estimate(row, column), 2);
      });
      if (cost < least_costs[row]) groups.of_row[row] = part;
      least_costs[row] = std::min(least_costs[row], cost);
    }
  }
  return groups;
}

std::shared_ptr<const Split> split_for(const AlsSetup& setup, const AlsPart& als,
                                       const Places& lines) {
  if (!als.split) return nullptr;
  const RowGroups& saved = als.split->groups;
  Split split{als.split->side, {saved.count}};
  if (split.side == Side::rows) {
    split.groups = nearest_parts(setup, als.members.front(), lines, saved.count);
  } else {
    for (const std::int64_t line : lines) split.groups.of_row.push_back(saved.of_row[line]);
  }
  return std::make_shared<Split>(std::move(split));
}

}  // namespace

void add_member(const AlsRecipe& recipe, double loss, const PartedFactors& factors, AlsPart& als) {
  if (factors.split) {
    als.split = *factors.split;
    if (als.split->side == Side::rows) als.split->groups.of_row.clear();
  }
  if (has_ridge(als.method) && can_resume(als.method)) {
    als.members.push_back({recipe, factors.stacked.right});
    return;
  }
  // These methods have no ridge that would keep a thin row from being fitted wildly.
  const double error = std::clamp(loss, 1e-4, 0.5);
  als.members.push_back({recipe, whitened_right(factors), error * error});
}

PartedFactors fit_new_rows(AlsSetup setup, const AlsPart& als, const Places& lines) {
  setup.solver = {has_ridge(als.method) ? als.method : Method::als, als.smoothness};
  AlsProblem problem(setup.job.context, setup);
  problem.split_by(split_for(setup, als, lines));
  const int blocks = als.split && als.split->side == Side::rows ? als.split->groups.count : 1;
  std::vector<PartedFactors> fitted;
  fitted.reserve(als.members.size());
  for (const AlsMember& member : als.members) {
    fitted.push_back(
        fit_rows_to(problem, recipe_of(member), right_for(member, lines, blocks, 0, blocks)));
  }
  return average_of(std::move(fitted));
}

}  // namespace gapless

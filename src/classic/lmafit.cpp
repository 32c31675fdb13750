// LMaFit (Wen, Yin and Zhang 2012): fill the holes with the estimates L R', and fit both factors to
// that whole matrix, with its residual S on the known cells stretched by a weight w.
//
//   Z = L R' + w S      new L = Z R (R' R)^-1      new R = Z' (new L) ((new L)' (new L))^-1
//
// The weight grows while the residual falls slowly, and a step that raises it is taken again with
// a weight of 1. Z is never formed.
#include <cmath>
#include <utility>

#include "classic/solvers.hpp"
#include "classic/start.hpp"
#include "core/progress.hpp"

namespace gapless::classic {
namespace {

template <class T>
class Lmafit {
 public:
  Lmafit(Workspace<T>& space, int rank) : space_(space), rank_(rank) {}

  /// Factors with their residual.
  struct Point {
    BlockPair<T> factors;
    Block<T> residual_times_right;
    double error = 0;
  };

  Point measured(BlockPair<T> factors) {
    Block<T> product = space_.zeros_like(factors.left);
    const double error = space_.residual_product(space_.cells(), {Side::rows, factors.right, rank_},
                                                 factors.left, product);
    return {std::move(factors), std::move(product), error};
  }

  Point step(const Point& from, double weight) {
    const BlockPair<T>& old = from.factors;
    Block<T> left = solved(from.residual_times_right, old.right);
    space_.mix(left, weight, 1, old.left);

    // With the two left factors side by side, one pass gives S' (new L), and one Gram matrix
    // gives L' (new L).
    const Block<T> lefts = widened(old.left);
    space_.for_each(left.count, rank_, steps::CopyPlaces<T>{left, 0, lefts, rank_});
    const Block<T> products = space_.zeros(old.right.count, 2 * rank_);
    space_.residual_product(space_.cells(), {Side::columns, lefts, 2 * rank_}, widened(old.right),
                            products);
    const Block<T> target = space_.zeros_like(old.right);
    space_.for_each(target.count, rank_, steps::CopyPlaces<T>{products, rank_, target, 0});

    // Solving for the move of R, and not for R, keeps the damping out of the answer.
    Block<T> right = space_.zeros_like(old.right);
    space_.multiply(old.right, space_.on_device(lag_of(lefts, left.width)), right);
    space_.mix(target, weight, 1, right);
    right = solved(target, left);
    space_.mix(right, 1, 1, old.right);
    return measured({std::move(left), std::move(right)});
  }

 private:
  /// lines (factor' factor)^-1
  [[nodiscard]] Block<T> solved(Lines<T> lines, Lines<T> factor) const {
    Block<T> solution = space_.zeros_like(lines);
    space_.multiply(lines, space_.inverse(space_.gram(factor), factor.width, {rank_, rank_}),
                    solution);
    return solution;
  }

  [[nodiscard]] Block<T> widened(Lines<T> factor) const {
    Block<T> wide = space_.zeros(factor.count, 2 * rank_);
    space_.for_each(factor.count, rank_, steps::CopyPlaces<T>{factor, 0, wide, 0});
    return wide;
  }

  /// (L - new L)' (new L)
  [[nodiscard]] Square lag_of(Lines<T> lefts, int width) const {
    const Square gram = space_.gram(lefts);
    Square lag(static_cast<std::size_t>(width) * width);
    for (int i = 0; i < rank_; ++i) {
      for (int j = 0; j < rank_; ++j) {
        lag[i * width + j] =
            gram[i * lefts.width + rank_ + j] - gram[(rank_ + i) * lefts.width + rank_ + j];
      }
    }
    return lag;
  }

  Workspace<T>& space_;
  int rank_;
};

}  // namespace

template <class T>
LowRankFit fit_lmafit(Workspace<T>& space, const AlsSettings& settings, const Factors* start) {
  constexpr double slow_fall = 0.7;
  // A step does a fraction of the work of a sweep of least squares.
  constexpr int steps_per_sweep = 4;
  const int most_steps = steps_per_sweep * std::max(1, settings.max_sweeps);
  const double most_weight = 4 / space.density();
  Lmafit<T> method(space, settings.rank);
  auto point = method.measured(starting_factors(space, settings, start));
  double weight = 1;
  double growth = 1;
  double recent_gain = point.error;
  bool converged = false;
  int steps = 0;
  while (!converged && steps < most_steps) {
    report_progress(space.context(), "fitting", static_cast<double>(steps++) / most_steps);
    auto next = method.step(point, weight);
    if (!(next.error < point.error)) {
      converged = weight == 1;
      growth = 0.1 * std::max(weight - 1, growth);
      weight = 1;
      continue;
    }
    recent_gain += (point.error - next.error - recent_gain) / 2;
    converged = space.has_settled(steps_per_sweep * recent_gain, next.error, settings.tolerance);
    if (std::sqrt(next.error / point.error) >= slow_fall) {
      growth = std::max(growth, 0.25 * (weight - 1));
      weight = std::min(weight + growth, most_weight);
    }
    point = std::move(next);
  }
  return {{space.download(point.factors.left, settings.rank),
           space.download(point.factors.right, settings.rank)},
          space.outcome(steps, converged, point.error)};
}

template LowRankFit fit_lmafit(Workspace<float>&, const AlsSettings&, const Factors*);
template LowRankFit fit_lmafit(Workspace<double>&, const AlsSettings&, const Factors*);

}  // namespace gapless::classic

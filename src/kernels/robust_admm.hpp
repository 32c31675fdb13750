// The fast ADMM for one vector, written once for all back ends. It splits x = m + e. The step in m
// is taken on the k + 1 numbers of bordered_norm.hpp, and all else in one pass over the entries.
//
// Beside `each` and `sums`, the crew has pass(rule, coefficients, totals); see robust_passes.hpp.
#pragma once

#include <limits>

#include "kernels/bordered_norm.hpp"
#include "kernels/robust.hpp"
#include "kernels/robust_passes.hpp"

namespace gapless::robust {

constexpr int most_totals = most_terms + 2 * most_dictionary_columns;

GAPLESS_BY_CREW inline double default_alpha(double known) {
  return 1.25 / std::sqrt(at_least(known, 1));
}

constexpr bool is_within(const Optimality& found, double tolerance) {
  return found.objective - found.lower_bound <= tolerance * found.objective;
}

/// Memory that a crew shares.
template <class T>
struct AdmmMemory {
  alignas(16) T coefficients[most_dictionary_columns];
  double along[most_dictionary_columns];  ///< a, of the last m.
  double advanced[most_totals];           ///< The totals of the last iteration.
  double measured[most_totals];           ///< Those of any other pass.
  typename Slopes<T>::Memory slopes;
  BoundsMemory bounds;
};

template <class T, class Crew>
class Admm {
 public:
  GAPLESS_BY_CREW Admm(Crew& crew, AdmmMemory<T>& memory, double* table, int rank)
      : crew_(crew), memory_(memory), table_(table), rank_(rank) {}

  /// The crew's passes are over vector `index` of the batch.
  GAPLESS_BY_CREW Optimality run(const RobustBatch<T>& batch, std::int64_t index) {
    const AdmmSettings& settings = batch.settings;
    const double unit = batch.units != nullptr ? batch.units[index] : 1;
    crew_.each(most_dictionary_columns, [&](int place) {
      memory_.coefficients[place] = 0;
      if (place < rank_)
        memory_.bounds.singular_values[place] = batch.singular_values[place] / unit;
    });
    survey(settings, unit);
    const Slopes<T> slopes(crew_, memory_.slopes, table_, memory_.bounds.singular_values, rank_,
                           size_);
    crew_.each(rank_, [&](int place) {
      memory_.along[place] = memory_.coefficients[place] =
          static_cast<T>(memory_.measured[Survey<T>::terms + place]);
      slopes.set_along(place, memory_.along[place]);
    });

    // Iteration 0 puts the state at the projection on the dictionary.
    Optimality found;
    Advance<T> advance{.kept = 0, .relaxation = 1, .old_limit = 0, .limit = limit_, .rescale = 1};
    for (int review = least_interval;; ++found.iterations) {
      crew_.pass(advance, memory_.coefficients, memory_.advanced);
      if (advance.rescale != 1) set_rho(rho_ / advance.rescale);
      advance = {.relaxation = relaxation, .old_limit = limit_, .limit = limit_, .rescale = 1};
      const bool is_last = found.iterations == settings.max_iterations;
      const bool is_review = found.iterations == review;
      if (is_last || (is_review && settings.tolerance > 0)) {
        measure(found);
        found.converged = is_within(found, settings.tolerance);
        if (is_last || found.converged) break;
      }
      if (is_review) {
        review += static_cast<int>(at_least(review / 8.0, least_interval));
        if (settings.rho == 0) advance.rescale = balancing_rescale();
      }
      advance.kept = shrink(slopes);
    }
    crew_.pass(Finish<T>{limit_}, memory_.coefficients, memory_.measured);
    found.objective *= unit;
    found.lower_bound *= unit;
    return found;
  }

 private:
  static constexpr int least_interval = 4;
  static constexpr T relaxation = 1.5;
  /// Bounds on rho |x| and rho |m|. Past the second, a step in m is lost in the rounding.
  static constexpr double least_stiffness = 0.1;
  static constexpr double most_stiffness = sizeof(T) == sizeof(float) ? 1e3 : 1e5;

  [[nodiscard]] GAPLESS_BY_CREW double squares_of(const double* places) const {
    return crew_.total(rank_, [&](int place) { return places[place] * places[place]; });
  }

  GAPLESS_BY_CREW void set_rho(double rho) {
    rho_ = rho;
    limit_ = static_cast<T>(at_most(alpha_ / rho, std::numeric_limits<T>::max()));
  }

  /// Sets alpha, and a rho that puts the limit well within what the dictionary leaves unexplained.
  GAPLESS_BY_CREW void survey(const AdmmSettings& settings, double unit) {
    using Rule = Survey<T>;
    const double* totals = memory_.measured;
    crew_.pass(Rule{settings.is_warm}, memory_.coefficients, memory_.measured);
    const double known = at_least(totals[Rule::known], 1);
    size_ = totals[Rule::value_squares] > 0 ? std::sqrt(totals[Rule::value_squares]) : 1;
    const double unexplained = totals[Rule::spread] - squares_of(totals + Rule::terms);
    const double typical = std::sqrt(at_least(unexplained, 1e-6 * size_ * size_) / known);
    alpha_ = settings.alpha > 0 ? settings.alpha : default_alpha(known);
    set_rho(settings.rho > 0 ? settings.rho * unit
                             : 4 * at_most(alpha_, default_alpha(known)) / typical);
  }

  /// Moves (a, t) from the target toward the least f + rho / 2 * (distance from the target)^2, by
  /// minimising the quadratic above f. Sets the coefficients, and returns `Advance::kept`.
  GAPLESS_BY_CREW T shrink(const Slopes<T>& slopes) {
    const double* difference = memory_.advanced + Advance<T>::terms;
    const double square =
        across_ * across_ + memory_.advanced[Advance<T>::added_squares] -
        crew_.total(rank_, [&](int place) {
          return difference[place] * (2 * memory_.along[place] + difference[place]);
        });
    const double target_across = std::sqrt(at_least(square, 0));
    const double pull = rho_ * target_across - slopes.find(crew_, across_);
    const T kept =
        pull > 0 ? static_cast<T>(pull / ((rho_ + slopes.curvature(rank_)) * target_across)) : 0;
    across_ = kept * target_across;
    crew_.each(rank_, [&](int place) {
      const double target = memory_.along[place] + difference[place];
      const double along = target * rho_ / (rho_ + slopes.curvature(place));
      memory_.coefficients[place] = static_cast<T>(along - kept * target);
      memory_.along[place] = memory_.coefficients[place] + kept * target;
      slopes.set_along(place, along);
    });
    return kept;
  }

  /// ADMM is fastest where the slack and the clean part move about equally far. But where one of
  /// them is pinned, that rule would drive rho away without end, so it has bounds.
  [[nodiscard]] GAPLESS_BY_CREW T balancing_rescale() const {
    const double slack = memory_.advanced[Advance<T>::slack_motion];
    const double clean = memory_.advanced[Advance<T>::clean_motion];
    const double squares = across_ * across_ + squares_of(memory_.along);
    const double stiffness = rho_ * at_least(std::sqrt(squares), 1e-6 * size_);
    if (stiffness > most_stiffness) return 2;
    const double rounding = 4 * std::numeric_limits<T>::epsilon() * size_;
    if (slack + clean < rounding * rounding) return 1;
    if (slack > 9 * clean && 2 * stiffness < most_stiffness) return 0.5;
    return clean > 9 * slack && rho_ * size_ > least_stiffness ? 2 : 1;
  }

  /// The distance from the dictionary is taken from what the last a leaves, which is small.
  GAPLESS_BY_CREW void measure(Optimality& found) {
    using Rule = Measure<T>;
    const double* totals = memory_.measured;
    const double* rest = totals + Rule::terms;
    crew_.each(rank_, [&](int place) {
      memory_.coefficients[place] = static_cast<T>(memory_.along[place]);
    });
    crew_.pass(Rule{limit_, static_cast<T>(rho_)}, memory_.coefficients, memory_.measured);
    crew_.each(rank_, [&](int place) {
      memory_.bounds.along[place] = memory_.coefficients[place] + rest[place];
      memory_.bounds.dual_along[place] = rest[rank_ + place];
    });
    const double square = totals[Rule::rest_squares] - squares_of(rest);
    const Optimality now =
        bounds_of(crew_, memory_.bounds, rank_,
                  {std::sqrt(at_least(square, 0)), alpha_ * totals[Rule::sparse_size],
                   totals[Rule::dual_squares], totals[Rule::dual_times_value]});
    found.objective = now.objective;
    found.lower_bound = at_most(at_least(now.lower_bound, found.lower_bound), now.objective);
  }

  Crew& crew_;
  AdmmMemory<T>& memory_;
  double* table_;
  int rank_;
  double size_ = 1;  ///< |x|
  double alpha_ = 0;
  double rho_ = 0;
  T limit_ = 0;        ///< alpha / rho
  double across_ = 0;  ///< t, of the last m.
};

}  // namespace gapless::robust

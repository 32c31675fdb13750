// The search is that of `als` in outline: the rank doubles while that pays, and at each rank the
// ridge walks downhill. But a round's bytes grow with the square of the rank, so it stops sooner.
#include "federation/search.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "complete/als_search.hpp"
#include "complete/ridge_walk.hpp"
#include "core/progress.hpp"
#include "federation/fitter.hpp"

namespace gapless::federation {
namespace {

constexpr Stop rough{3e-3, 12};
constexpr Stop thorough{1e-4, 60};
// For high ranks, where the last rounds cost the most and change the fills little.
constexpr Stop thrifty{1e-3, 60};
// Unasked, the search goes to no higher rank than this, and to no message over 32 MiB.
constexpr RoundLimits search_limits{64, 1 << 22};
// The first few parts of a flat spectrum explain too little to show.
constexpr int patient_rank = 16;
constexpr double exact_loss = 3e-4;
constexpr double steep_fall = 0.6;

bool beats(const Fit& fit, const Fit& simpler) {
  return fit.loss < 0.997 * simpler.loss - 0.1 * exact_loss;
}

class Search {
 public:
  Search(const OwnColumns& columns, const FillOptions& options, Gathering& gathering)
      : context_(columns.context()),
        options_(options),
        fitter_(columns, gathering, true),
        offsets_(fitter_.fit(0, 3, {0, 2}, {})) {
    const auto rows = static_cast<double>(offsets_.factors.left.rows);
    const double known = std::max(1.0, offsets_.tallies[known_cells]);
    const double all_columns = std::max(1.0, offsets_.tallies[fitted_columns]);
    noise_ridge_ = std::sqrt(known / rows) + std::sqrt(known / all_columns);
    full_rank_ = static_cast<int>(std::min(rows, all_columns));
    const double supported = std::clamp(2 * known / (rows + all_columns), 1.0, 1.0 * full_rank_);
    const auto is_affordable = [&](int rank) {
      const Round round{offsets_.factors.left.rows, rank};
      return search_limits.admit(round) && gathering.limits().admit(round);
    };
    while (highest_rank_ + 1 <= supported && is_affordable(highest_rank_ + 1)) ++highest_rank_;
    is_capped_ = highest_rank_ + 1 <= supported;
  }

  Fit run(Warnings& warnings) {
    if (options_.rank > full_rank_) {
      warnings.push_back(fmt::format(
          "the rank was lowered to {}, the most that the group's rows and columns can have",
          full_rank_));
    }
    if (options_.rank || offsets_.loss == unlimited) {
      const int rank = options_.rank.value_or(std::min(1, highest_rank_));
      return refine_ridge(tune_ridge(descend(std::min(rank, full_rank_)), 2));
    }
    Fit best = refine_ridge(raise_rank());
    if (is_capped_ && best.rank() == highest_rank_ && best.loss > exact_loss) {
      warnings.push_back(fmt::format(
          "the search stopped at rank {} to keep messages small; a higher --rank may fill better",
          highest_rank_));
    }
    return best;
  }

 private:
  Fit try_out(int rank, double ridge, const Fit& start, double rival_loss = unlimited) {
    report_progress(context_, "choosing the rank and ridge",
                    std::log1p(rank) / std::log1p(std::max(rank, highest_rank_) + 1));
    return fitter_.fit(rank, std::max(ridge, least_ridge),
                       {rough.gain, rough.most_rounds, rival_loss}, start);
  }

  /// A cold start under a small ridge can end in a worse minimum, so it comes down from a large
  /// one.
  Fit descend(int rank) {
    double ridge = two_digits(noise_ridge_ / 4);
    const double wanted = options_.ridge.value_or(ridge);
    Fit latest = offsets_;
    while (ridge > std::max(2 * wanted, 1e-4 * noise_ridge_)) {
      latest = try_out(rank, ridge, latest);
      ridge /= 4;
    }
    return try_out(rank, wanted, latest);
  }

  Fit tune_ridge(Fit best, double stride) {
    if (options_.ridge || best.loss == unlimited) return best;
    const auto step = [&](const Fit& from, double factor) -> std::optional<Fit> {
      const double ridge = two_digits(from.ridge * factor);
      const bool is_in_range = ridge >= 1e-5 * noise_ridge_ && ridge <= 2 * noise_ridge_;
      if (from.loss <= exact_loss / 3 || !is_in_range) return std::nullopt;
      Fit next = try_out(from.rank(), ridge, from, from.loss);
      if (!beats(next, from)) return std::nullopt;
      return next;
    };
    return walk_ridge(std::move(best), stride, step);
  }

  Fit refine_ridge(Fit best) { return tune_ridge(std::move(best), 1.4); }

  Fit raise_rank() {
    Fit latest = descend(0);
    Fit best = latest;
    double least_loss = best.loss;
    std::optional<int> rank_before_fall;
    while (latest.rank() < highest_rank_ && best.loss > exact_loss) {
      const int rank = std::clamp(2 * latest.rank(), 1, highest_rank_);
      latest = tune_ridge(try_out(rank, latest.ridge, latest), 2);
      const bool pays_well = latest.loss < 0.98 * least_loss;
      least_loss = std::min(least_loss, latest.loss);
      // A tie on few hidden cells is luck, and under a ridge too many factors cost less than too
      // few.
      const bool is_cheap_tie = rank <= patient_rank && latest.loss < 1.01 * least_loss;
      if (beats(latest, best) || is_cheap_tie) {
        if (latest.loss < steep_fall * best.loss) rank_before_fall = best.rank();
        best = latest;
      }
      if (rank >= patient_rank && !pays_well) break;
    }
    return rank_before_fall ? narrow_rank(*rank_before_fall, std::move(best)) : best;
  }

  /// A steep fall means that the table has a true rank, which a stride may have overshot.
  Fit narrow_rank(int too_low, Fit best) {
    while (best.rank() - too_low > 1) {
      const int rank = (too_low + best.rank()) / 2;
      Fit lower = try_out(rank, best.ridge, best);
      if (is_clearly_lower(best.loss, lower.loss, exact_loss / 3)) {
        too_low = rank;
      } else {
        best = std::move(lower);
      }
    }
    return tune_ridge(std::move(best), 2);
  }

  const Context& context_;
  const FillOptions& options_;
  Fitter fitter_;
  Fit offsets_;
  double noise_ridge_ = 0;  ///< The largest singular value of pure noise on the group's cells.
  int full_rank_ = 0;
  int highest_rank_ = 0;
  bool is_capped_ = false;
};

}  // namespace

std::int64_t longest_message(std::int64_t rows, const FillOptions& options) {
  if (options.rank) return Round{rows, *options.rank}.message_size();
  return std::max(
      Round{rows, 0}.message_size(),
      std::min(search_limits.message_size, Round{rows, search_limits.rank}.message_size()));
}

JointFit fit_together(const OwnColumns& columns, const FillOptions& options, Gathering& gathering) {
  Warnings warnings;
  const Fit tried = Search(columns, options, gathering).run(warnings);
  report_progress(columns.context(), "fitting", 0);
  const Stop& stop = tried.rank() > patient_rank ? thrifty : thorough;
  Fit fit = Fitter(columns, gathering, false).resume(tried, stop);
  if (!fit.converged) {
    warnings.push_back(fmt::format(
        "the fit did not settle in {} rounds; a larger --ridge or a smaller --rank settles sooner",
        fit.rounds));
  }
  const LowRankSummary als{.rank = fit.rank(),
                           .ridge = fit.ridge,
                           .offsets = true,
                           .precision = Precision::float64,
                           .solver_step = SolverStep::exact,
                           .sweeps = fit.rounds,
                           .converged = fit.converged};
  return {std::move(fit.factors), als, columns.estimates(tried.factors), std::move(warnings)};
}

}  // namespace gapless::federation

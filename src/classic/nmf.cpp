// Non-negative matrix factorisation of the known cells, under a ridge. With one factor held, each
// line of the other has a least-squares problem with bounds, and coordinate descent on its normal
// equations all but solves that. Unlike multiplicative updates, this can leave a zero again.
#include <cmath>

#include "classic/solvers.hpp"
#include "classic/start.hpp"
#include "core/progress.hpp"

namespace gapless::classic {
namespace {

template <class T>
StepTotals descend(Workspace<T>& space, const AlsSettings& settings, BlockPair<T>& factors,
                   Side side, int rounds) {
  const Lines<T> own = factors.of(side);
  const Pass<T> pass{side, factors.of(opposite(side)), settings.rank};
  const Block<T> gradient = space.zeros_like(own);
  StepTotals totals{.squared_error = space.residual_product(space.cells(), pass, own, gradient)};

  constexpr std::int64_t batch_numbers = 1 << 23;
  const std::int64_t matrix_size = std::int64_t{settings.rank} * own.width;
  const std::int64_t batch = std::clamp<std::int64_t>(batch_numbers / matrix_size, 1, own.count);
  Buffer<T> matrices(space.device(), batch * matrix_size);
  for (std::int64_t first = 0; first < own.count; first += batch) {
    check_stop(space.context());
    const std::int64_t count = std::min(batch, own.count - first);
    matrices.zero();
    space.cells().add_normal_matrices(pass, first, count, matrices.data());
    totals.gain +=
        space.sum(count, 1,
                  steps::DescendAboveZero<T>{own.slice(first, count), gradient.slice(first, count),
                                             matrices.data(), settings.rank, rounds,
                                             static_cast<T>(settings.ridge)});
  }
  return totals;
}

/// Gives each place the same size on both sides, which keeps the product and lowers the penalty.
template <class T>
void equalise(const Workspace<T>& space, BlockPair<T>& factors) {
  const Square left = space.gram(factors.left);
  const Square right = space.gram(factors.right);
  Square left_scales(left.size());
  Square right_scales(left.size());
  for (std::size_t at = 0; at < left.size(); at += factors.left.width + 1) {
    left_scales[at] = left[at] > 0 && right[at] > 0 ? std::pow(right[at] / left[at], 0.25) : 1;
    right_scales[at] = 1 / left_scales[at];
  }
  space.transform(factors.left, left_scales);
  space.transform(factors.right, right_scales);
}

}  // namespace

template <class T>
LowRankFit fit_nmf(Workspace<T>& space, const AlsSettings& settings, const Factors* start) {
  constexpr int rounds = 4;
  BlockPair<T> factors = starting_factors(space, settings, start, Signs::positive);
  double error = 0;
  bool converged = false;
  int sweeps = 0;
  while (!converged && sweeps < std::max(1, settings.max_sweeps)) {
    report_progress(space.context(), "fitting", sweeps++ / (settings.max_sweeps + 1.0));
    const StepTotals rows = descend(space, settings, factors, Side::rows, rounds);
    const StepTotals columns = descend(space, settings, factors, Side::columns, rounds);
    equalise(space, factors);
    error = columns.squared_error;
    converged = space.has_settled(rows.gain + columns.gain, error, settings.tolerance);
  }
  return {
      {space.download(factors.left, settings.rank), space.download(factors.right, settings.rank)},
      space.outcome(sweeps, converged, error)};
}

template <class T>
Factors fit_nmf_rows(Workspace<T>& space, const AlsSettings& settings,
                     const DenseMatrix<double>& right) {
  constexpr int rounds = 200;
  BlockPair<T> factors = holding_right(space, settings, right);
  descend(space, settings, factors, Side::rows, rounds);
  return {space.download(factors.left, settings.rank), right};
}

template LowRankFit fit_nmf(Workspace<float>&, const AlsSettings&, const Factors*);
template LowRankFit fit_nmf(Workspace<double>&, const AlsSettings&, const Factors*);
template Factors fit_nmf_rows(Workspace<float>&, const AlsSettings&, const DenseMatrix<double>&);
template Factors fit_nmf_rows(Workspace<double>&, const AlsSettings&, const DenseMatrix<double>&);

}  // namespace gapless::classic

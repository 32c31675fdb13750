// Sparsity regularised matrix factorisation (Zhang, Roughan, Willinger and Qiu 2009). To the
// squared error and the ridge it adds |T L R'|^2 + |S R L'|^2, where T takes differences in time
// and S takes from each column what similar ones explain. With C for either constraint, a factor
// then solves
//
//   (mask * (own other')) other + own (ridge + |C other|^2) + C' C own other' other = values other
//
// which ties its lines together, so conjugate gradients move them all at once.
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>

#include "classic/constraints.hpp"
#include "classic/solvers.hpp"
#include "classic/start.hpp"
#include "core/progress.hpp"
#include "lowrank/balance.hpp"
#include "shards/stored_lines.hpp"

namespace gapless::classic {
namespace {

template <class T>
class Srmf {
 public:
  Srmf(Workspace<T>& space, const AlsSettings& settings, BlockPair<T> factors)
      : space_(space), settings_(settings), factors_(std::move(factors)) {
    for (const Side side : sides) constrain(side, {0, space.lines(side), {0}});
  }

  void constrain(Side side, const SparseMatrix& constraint) {
    Penalty& penalty = penalty_of(side);
    if (constraint.rows > 0) {
      penalty.forward = std::make_unique<StoredLines<T>>(space_.device(), constraint);
      penalty.back = std::make_unique<StoredLines<T>>(
          StoredLines<T>::transposed(space_.device(), penalty.forward->view(), constraint.columns));
    }
    // Each line's own block of the system is near this multiple of other' other.
    std::vector<double> stiffness = space_.counts(side);
    for (double& count : stiffness) count = (count + 1) / space_.lines(opposite(side));
    for (std::size_t entry = 0; entry < constraint.values.size(); ++entry) {
      stiffness[constraint.column_indices[entry]] += std::pow(constraint.values[entry], 2);
    }
    const std::int64_t lines = std::ssize(stiffness);
    penalty.stiffness = std::accumulate(stiffness.begin(), stiffness.end(), 0.0) / lines;
    SparseMatrix scales{lines, lines, {0}};
    for (std::int32_t line = 0; line < lines; ++line) {
      scales.row_starts.push_back(line + 1);
      scales.column_indices.push_back(line);
      scales.values.push_back(penalty.stiffness / stiffness[line]);
    }
    penalty.line_scales = std::make_unique<StoredLines<T>>(space_.device(), scales);
  }

  StepTotals move(Side side, int iterations) {
    const Unknowns unknowns = unknowns_of(settings_, side);
    const Lines<T> own = factors_.of(side);
    const Pass<T> pass{side, factors_.of(opposite(side)), unknowns.used};
    const System system = system_of(side, pass.other, unknowns);

    const Block<T> gradient = space_.zeros_like(own);
    StepTotals totals{.squared_error =
                          space_.residual_product(space_.cells(), pass, own, gradient)};
    space_.mix(gradient, 1, -1, penalised(side, system, own));
    const Block<T> direction = space_.zeros_like(own);
    const Block<T> steered = space_.zeros_like(own);
    LineSearch search;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      check_stop(space_.context());
      space_.multiply(product_of(*penalty_of(side).line_scales, gradient), system.preconditioner,
                      steered);
      const double slope = space_.dot(gradient, steered);
      if (slope * search.length < 1e-10 * search.gain) break;
      space_.mix(direction, search.share_kept(slope), 1, steered);
      const Block<T> curvature = penalised(side, system, direction);
      space_.cells().add_curvature(pass, direction, curvature);
      if (!search.advance(slope, space_.dot(direction, curvature))) break;
      space_.mix(own, 1, search.length, direction);
      space_.mix(gradient, 1, -search.length, curvature);
    }
    totals.gain = search.gain;
    return totals;
  }

  /// Only the ridge minds how the product is shared between the factors.
  void balance() {
    if (settings_.ridge == 0) return;
    const Square left = space_.gram(factors_.left);
    const Square right = space_.gram(factors_.right);
    const Balance transforms =
        balance_factors({left, unknowns_of(settings_, Side::rows)},
                        {right, unknowns_of(settings_, Side::columns)}, factors_.left.width);
    space_.transform(factors_.left, transforms.left);
    space_.transform(factors_.right, transforms.right);
  }

  [[nodiscard]] Factors factors() const {
    const int used = unknowns_of(settings_, Side::rows).used;
    return {space_.download(factors_.left, used), space_.download(factors_.right, used)};
  }

 private:
  struct Penalty {
    std::unique_ptr<StoredLines<T>> forward;  ///< C, if there is one.
    std::unique_ptr<StoredLines<T>> back;
    std::unique_ptr<StoredLines<T>> line_scales;
    double stiffness = 0;  ///< Of the mean line.
  };

  struct System {
    Buffer<T> gram;       ///< other' other
    Buffer<T> shrinkage;  ///< ridge + |C other|^2
    Buffer<T> preconditioner;
  };

  Penalty& penalty_of(Side side) { return penalties_[side == Side::rows ? 0 : 1]; }

  [[nodiscard]] Block<T> product_of(const StoredLines<T>& sparse, Lines<T> lines) const {
    Block<T> product = space_.zeros(sparse.view().count, lines.width);
    space_.for_each(product.count, lines.width,
                    steps::MultiplySparse<T>{sparse.view(), lines, product.data});
    return product;
  }

  System system_of(Side side, Lines<T> other, const Unknowns& unknowns) {
    const Square gram = space_.gram(other);
    const std::unique_ptr<StoredLines<T>>& across = penalty_of(opposite(side)).forward;
    Square shrinkage = across ? space_.gram(product_of(*across, other)) : Square(gram.size());
    Square usual = shrinkage;
    for (std::size_t at = 0; at < gram.size(); ++at)
      usual[at] += penalty_of(side).stiffness * gram[at];
    for (int place = 0; place < unknowns.used; ++place) {
      shrinkage[place * (other.width + 1)] += unknowns.ridge_at(place);
    }
    return {space_.on_device(gram), space_.on_device(shrinkage),
            space_.inverse(usual, other.width, unknowns)};
  }

  /// The terms of the system that do not come from cells.
  Block<T> penalised(Side side, const System& system, Lines<T> lines) {
    Block<T> sum = space_.zeros_like(lines);
    space_.multiply(lines, system.shrinkage, sum);
    const Penalty& penalty = penalty_of(side);
    if (!penalty.forward) return sum;
    const Block<T> along = space_.zeros_like(lines);
    space_.multiply(product_of(*penalty.back, product_of(*penalty.forward, lines)), system.gram,
                    along);
    space_.mix(sum, 1, 1, along);
    return sum;
  }

  Workspace<T>& space_;
  AlsSettings settings_;
  BlockPair<T> factors_;
  std::array<Penalty, 2> penalties_;
};

}  // namespace

template <class T>
LowRankFit fit_srmf(Workspace<T>& space, const AlsSettings& settings, const Smoothing& smoothing,
                    const Factors* start) {
  constexpr int iterations = 3;
  constexpr double spatial_share = 0.1;
  constexpr double rough_tolerance = 0.01;
  const double weight = smoothing.strength * space.density();
  Srmf<T> method(space, settings, starting_factors(space, settings, start));
  if (weight > 0 && !smoothing.times.empty()) {
    method.constrain(Side::rows, temporal_constraint(smoothing.times, weight));
  }
  double error = 0;
  int sweeps = 0;
  const auto settle = [&](double tolerance, int last_sweep) {
    do {
      report_progress(space.context(), "fitting", sweeps / (settings.max_sweeps + 2.0));
      if (std::has_single_bit(static_cast<unsigned>(sweeps++))) method.balance();
      const StepTotals rows = method.move(Side::rows, iterations);
      const StepTotals columns = method.move(Side::columns, iterations);
      error = columns.squared_error;
      if (space.has_settled(rows.gain + columns.gain, error, tolerance)) return true;
    } while (sweeps < last_sweep);
    return false;
  };
  if (weight > 0) {
    // Which columns are similar shows only once there is a rough fit.
    settle(std::max(settings.tolerance, rough_tolerance), settings.max_sweeps / 2);
    method.constrain(Side::columns,
                     spatial_constraint(space.context(), method.factors(), spatial_share * weight));
  }
  const bool converged = settle(settings.tolerance, settings.max_sweeps);
  return {method.factors(), space.outcome(sweeps, converged, error)};
}

template <class T>
Factors fit_srmf_rows(Workspace<T>& space, const AlsSettings& settings, const Smoothing& smoothing,
                      const DenseMatrix<double>& right) {
  constexpr int iterations = 200;
  Srmf<T> method(space, settings, holding_right(space, settings, right));
  if (!smoothing.times.empty()) {
    method.constrain(Side::rows,
                     temporal_constraint(smoothing.times, smoothing.strength * space.density()));
  }
  method.move(Side::rows, iterations);
  return method.factors();
}

template LowRankFit fit_srmf(Workspace<float>&, const AlsSettings&, const Smoothing&,
                             const Factors*);
template LowRankFit fit_srmf(Workspace<double>&, const AlsSettings&, const Smoothing&,
                             const Factors*);
template Factors fit_srmf_rows(Workspace<float>&, const AlsSettings&, const Smoothing&,
                               const DenseMatrix<double>&);
template Factors fit_srmf_rows(Workspace<double>&, const AlsSettings&, const Smoothing&,
                               const DenseMatrix<double>&);

}  // namespace gapless::classic

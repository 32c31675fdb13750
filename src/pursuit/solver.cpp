// Principal component pursuit (Candes, Li, Ma and Wright 2011) by Douglas-Rachford splitting, which
// is ADMM with the sparse part and the multipliers folded into one array Z:
//
//   L = Z with `threshold` taken from each singular value
//   Z = L + clip(values - 2 L + Z, alpha * threshold)        and Z = L in a hole
//
// A row of L is the same row of Z times a small matrix, so L exists only one strip at a time. A
// wide matrix is solved as its transpose.
#include "pursuit/solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "pursuit/subspace.hpp"

namespace gapless {
namespace pursuit {
namespace {

struct Extent {
  double known;
  double scale;  ///< A power of two near the upper quartile of the sizes that are not zero.
};

Extent extent_of(Device& device, const StridedCells& cells) {
  Buffer<std::uint64_t> bins(device, Magnitudes::bins);
  bins.zero();
  device.pursuit().count_magnitudes(cells, bins.data());
  std::vector<std::uint64_t> counts = bins.download();
  if (counts[Magnitudes::infinite] > 0) {
    throw Error(ErrorKind::bad_input, "the matrix has an infinite value; use NaN for a hole");
  }
  counts.resize(Magnitudes::infinite);
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const std::uint64_t quartile = counts.back() - (counts.back() - counts[Magnitudes::zero]) / 4;
  const auto bin = static_cast<int>(std::ranges::lower_bound(counts, quartile) - counts.begin());
  return {static_cast<double>(counts.back()),
          bin == Magnitudes::zero ? 1 : std::ldexp(1.0, bin - Magnitudes::one)};
}

/// Balances the two residuals. Its changes shrink at each reversal, so that it settles.
class Threshold {
 public:
  explicit Threshold(double start) : last_(start), next_(start) {}

  [[nodiscard]] double last() const { return last_; }
  [[nodiscard]] double next() const { return next_; }

  void record(const StepSquares<double>& squares, double least) {
    constexpr double imbalance = 10;
    constexpr double most = 1e12;  // The squares of the state must fit in floats.
    const int way = squares.primal > imbalance * squares.dual   ? -1
                    : squares.dual > imbalance * squares.primal ? 1
                                                                : 0;
    if (way * last_way_ < 0) factor_ = std::pow(factor_, 0.7);
    if (way != 0) last_way_ = way;
    last_ = next_;
    next_ = std::min(std::max(next_ * std::pow(factor_, way), least), most);
  }

 private:
  double last_;
  double next_;
  double factor_ = 2;
  int last_way_ = 0;
};

class Solver {
 public:
  Solver(const Context& context, Device& device, const PursuitOptions& options,
         const StridedCells& tall)
      : context_(context),
        device_(device),
        options_(options),
        cells_(tall),
        extent_(extent_of(device, tall)),
        alpha_(options.alpha.value_or(
            std::sqrt(static_cast<double>(tall.columns) / std::max(extent_.known, 1.0)))),
        softness_(std::min(options.noise / extent_.scale, 1e9) / alpha_),
        threshold_(std::max(2 / alpha_, softness_)),
        state_(device, tall.rows, round_up(tall.columns, 16)),
        strip_(device, strip_rows(device, state_.rows, state_.columns), state_.columns),
        narrow_(device, strip_.size()),
        subspace_(device, state_.columns, context.seed) {
    state_.zero();
  }

  /// Returns the factors with no columns yet.
  LowRankPart run() {
    LowRankPart part{.scale = extent_.scale, .device = device_.name()};
    double done = 0;
    int settling = 3;  // Rounds that new vectors need to find their singular values.
    while (true) {
      report_progress(context_, "separating", done);
      const StepSquares<double> squares = sweep(part.iterations++ == 0);
      subspace_.resolve();
      const std::vector<double>& singular = subspace_.singular_values();
      threshold_.record(squares, std::max(softness_ / 2, 1e-5 * singular[0]));
      rank_ = static_cast<int>(std::min<std::int64_t>(
          {std::ranges::count_if(singular, [&](double value) { return value > threshold_.last(); }),
           options_.max_rank.value_or(cells_.columns), cells_.columns}));
      const double distance = distance_from_optimum(squares);
      part.converged = --settling <= 0 && distance <= options_.tolerance;
      if (part.converged || part.iterations == options_.max_iterations) return part;
      done = std::clamp(std::log(distance) / std::log(options_.tolerance), done, 1.0);
      to_left_ = subspace_.vectors(rank_, [&](double value) { return shrunk(value) / value; });
      right_ = subspace_.vectors(rank_, [](double) { return 1.0; });
      if (subspace_.renew(rank_)) settling = 3;
    }
  }

  /// The singular vectors of the long side, or of the short, times the singular values if asked.
  DenseMatrix<float> factor(bool is_long, bool is_weighted) {
    const ArrayBuffer vectors = subspace_.vectors(rank_, [&](double value) {
      return (is_weighted ? shrunk(value) : 1) / (is_long ? value : 1);
    });
    const std::int64_t rows = is_long ? cells_.rows : cells_.columns;
    DenseMatrix<float> result{rows, rank_, std::vector<float>(rows * rank_)};
    std::vector<float> host;
    const auto fetch = [&](const Array& lines, std::int64_t first) {
      host.resize(lines.size());
      device_.download(host.data(), lines.data, host.size() * sizeof(float));
      for (std::int64_t row = 0; row < lines.rows; ++row) {
        std::copy_n(&host[row * lines.columns], rank_,
                    result.values.begin() + (first + row) * rank_);
      }
    };
    if (is_long) {
      for_strips([&](const Array& strip, auto first) { fetch(times(strip, vectors), first); });
    } else {
      fetch(vectors.slice(0, rows), 0);
    }
    return result;
  }

 private:
  [[nodiscard]] double shrunk(double singular) const { return singular - threshold_.last(); }

  template <class Visit>
  void for_strips(const Visit& visit) {
    for (std::int64_t first = 0; first < state_.rows; first += strip_.rows) {
      check_stop(context_);
      visit(state_.slice(first, std::min(strip_.rows, state_.rows - first)), first);
    }
  }

  Array times(const Array& strip, const Array& vectors) {
    const Array product{narrow_.data(), strip.rows, vectors.columns};
    device_.arrays().multiply(strip, vectors, product);
    return product;
  }

  StepSquares<double> sweep(bool is_first) {
    Buffer<StepSquares<double>> totals(device_, 1);
    totals.zero();
    if (is_first) strip_.zero();
    const double next = threshold_.next();
    for_strips([&](const Array& strip, std::int64_t first) {
      if (!is_first) {
        device_.arrays().multiply(times(strip, to_left_), transposed(right_),
                                  strip_.slice(0, strip.rows));
      }
      device_.pursuit().advance({.cells = cells_,
                                 .first_row = first,
                                 .state = strip,
                                 .low_rank = strip_.data,
                                 .inverse_scale = 1 / extent_.scale,
                                 .carried = static_cast<float>(next / threshold_.last()),
                                 .yielding = static_cast<float>(next / (next + softness_)),
                                 .bound = static_cast<float>(alpha_ * next)},
                                totals.data());
      subspace_.add(strip, narrow_.data());
    });
    return totals.download()[0];
  }

  /// A small threshold makes all moves small, so those of the multipliers are also held to their
  /// own size. That is done loosely once L fits, since many multipliers may then be optimal.
  [[nodiscard]] double distance_from_optimum(const StepSquares<double>& squares) const {
    double size = squares.multipliers;
    for (int place = 0; place < rank_; ++place) {
      size += std::pow(shrunk(subspace_.singular_values()[place]), 2);
    }
    if (squares.multipliers == 0) return squares.primal + squares.dual > 0 ? 1 : 0;
    const double drift = squares.dual / squares.multipliers;
    return std::max(std::sqrt((squares.primal + squares.dual) / size),
                    squares.dual > squares.primal ? drift : drift * drift);
  }

  const Context& context_;
  Device& device_;
  PursuitOptions options_;
  StridedCells cells_;
  Extent extent_;
  double alpha_;
  double softness_;  ///< A small difference d costs d * d / (2 * softness).
  Threshold threshold_;
  ArrayBuffer state_;
  ArrayBuffer strip_;  ///< Of L.
  Buffer<float> narrow_;
  Subspace subspace_;
  int rank_ = 0;
  ArrayBuffer to_left_;  ///< L = Z to_left right'
  ArrayBuffer right_;
};

}  // namespace

std::int64_t strip_rows(const Device& device, std::int64_t rows, std::int64_t columns) {
  const std::int64_t cells = device.is_host() ? 1 << 20 : 1 << 24;
  return std::min(rows, std::max<std::int64_t>(cells / columns, 576));
}

}  // namespace pursuit

LowRankPart pursue_on(const Context& context, Device& device, const PursuitOptions& options,
                      const StridedCells& cells) {
  const double alpha = options.alpha.value_or(1);
  require_option(alpha >= 1e-9 && alpha <= 1e9, "alpha must be from 1e-9 to 1e9");
  require_option(options.noise >= 0, "the noise must not be negative");
  require_option(options.max_rank.value_or(1) >= 1, "the rank must be at least 1");
  require_option(options.tolerance > 0 && options.tolerance < 1,
                 "the tolerance must be above 0 and below 1");
  require_option(options.max_iterations >= 1, "there must be at least one iteration");
  if (cells.rows == 0 || cells.columns == 0)
    throw Error(ErrorKind::bad_input, "the matrix has no cells");
  const bool is_tall = cells.rows >= cells.columns;
  pursuit::Solver solver(context, device, options, is_tall ? cells : cells.transposed());
  LowRankPart part = solver.run();
  part.left = solver.factor(is_tall, true);
  part.right = solver.factor(!is_tall, false);
  return part;
}

}  // namespace gapless

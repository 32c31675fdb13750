// Singular value thresholding (Cai, Candes and Shen 2010), which ascends the dual of the problem
// of the least nuclear norm:
//
//   X = Y with `threshold` taken from each singular value      Y += length * mask * (values - X)
//
// Y is as sparse as the known cells, and its few singular values above the threshold are followed
// by subspace iteration. The ascent has Nesterov's momentum, which reaches the same limit in far
// fewer steps. On noisy data that limit has a huge rank, so the fit ends when it needs too many.
#include <Eigen/Eigenvalues>
#include <cmath>

#include "classic/multipliers.hpp"
#include "classic/solvers.hpp"
#include "core/progress.hpp"

namespace gapless::classic {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Of the first places of a Gram matrix, from the largest eigenvalue down.
struct Spectrum {
  Spectrum(const RowMajor& gram, int given_width) : width(given_width) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> eigen(gram);
    vectors = eigen.eigenvectors().rowwise().reverse();
    roots = eigen.eigenvalues().reverse().cwiseMax(0).cwiseSqrt();
  }

  /// The vectors, each times `scale_of(its root)`.
  template <class ScaleOf>
  [[nodiscard]] Square scaled(const ScaleOf& scale_of) const {
    Square square(static_cast<std::size_t>(width) * width);
    for (int j = 0; j < roots.size(); ++j) {
      const double scale = scale_of(j, roots[j]);
      for (int i = 0; i < roots.size(); ++i) square[i * width + j] = vectors(i, j) * scale;
    }
    return square;
  }

  /// Makes the lines that the Gram matrix came from orthonormal, but for directions that rounding
  /// has lost. Those come back in the next product.
  [[nodiscard]] Square whitening() const {
    return scaled(
        [&](int, double root) { return root > 0 ? 1 / std::max(root, 1e-3 * roots[0]) : 0; });
  }

  int width;
  Eigen::MatrixXd vectors;
  Eigen::VectorXd roots;
};

/// Follows the leading singular vectors of the multipliers as those change.
template <class T>
class PartialSvd {
 public:
  PartialSvd(Workspace<T>& space, Multipliers<T>& matrix, int size)
      : space_(space),
        matrix_(matrix),
        size_(size),
        basis_(starting_factors(space, {.rank = size}, nullptr)) {}

  /// One round of subspace iteration. The matrix is then near `left` `right`', with an orthonormal
  /// `left`, and the result is the spectrum of `right`.
  Spectrum refine() {
    matrix_.multiply(Side::rows, basis_.right, size_, basis_.left);
    space_.transform(basis_.left, spectrum_of(basis_.left).whitening());
    matrix_.multiply(Side::columns, basis_.left, size_, basis_.right);
    return spectrum_of(basis_.right);
  }

  /// The first `rank` singular triplets, less the threshold, as balanced factors.
  [[nodiscard]] BlockPair<T> shrunken(const Spectrum& spectrum, int rank, double threshold) const {
    const auto side = [&](Lines<T> lines, double power) {
      const Square scales = spectrum.scaled([&](int place, double singular) {
        return place < rank ? std::sqrt(singular - threshold) * std::pow(singular, power) : 0;
      });
      Block<T> factor = space_.zeros_like(lines);
      space_.multiply(lines, space_.on_device(scales), factor);
      return factor;
    };
    return {side(basis_.left, 0), side(basis_.right, -1)};
  }

  /// To be called between two rounds.
  void normalise(const Spectrum& spectrum) { space_.transform(basis_.right, spectrum.whitening()); }

 private:
  [[nodiscard]] Spectrum spectrum_of(Lines<T> lines) const {
    const Square gram = space_.gram(lines);
    return {Eigen::Map<const RowMajor>(gram.data(), lines.width, lines.width)
                .topLeftCorner(size_, size_),
            lines.width};
  }

  Workspace<T>& space_;
  Multipliers<T>& matrix_;
  int size_;
  BlockPair<T> basis_;
};

/// The length and momentum of the ascent.
class Stride {
 public:
  explicit Stride(double density) : length_(1 / density) {}

  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double momentum() const { return run_ / (run_ + 3); }

  /// The usual length presumes that known cells are spread evenly. Where they are not, it
  /// overshoots again and again.
  void record(double error) {
    const bool has_risen = error > last_error_;
    if (has_risen && run_ < 4) length_ *= 0.7;
    run_ = has_risen ? 0 : run_ + 1;
    last_error_ = error;
  }

 private:
  double length_;
  double run_ = 0;  ///< Steps since the error last rose.
  double last_error_ = HUGE_VAL;
};

}  // namespace

template <class T>
LowRankFit fit_svt(Workspace<T>& space, const AlsSettings& settings) {
  constexpr int spare_vectors = 4;
  constexpr int most_steps = 500;
  constexpr int patience = 10;
  const double squares = space.survey().squares;
  // The paper's choice, for its tests at rank 10, is near twice the size of the whole matrix.
  const double threshold = 2 * std::sqrt(squares / space.density());
  // No singular value of the known cells exceeds their size, so the steps up to here are idle.
  Multipliers<T> multipliers(space, squares > 0 ? threshold / std::sqrt(squares) : 0);
  const std::int64_t full_rank = std::min(space.lines(Side::rows), space.lines(Side::columns));
  PartialSvd<T> svd(
      space, multipliers,
      static_cast<int>(std::min<std::int64_t>(settings.rank + spare_vectors, full_rank)));

  BlockPair<T> best{space.zeros(space.lines(Side::rows), settings.rank),
                    space.zeros(space.lines(Side::columns), settings.rank)};
  double best_error = squares;
  Stride stride(space.density());
  int crowded_steps = 0;
  int steps = 0;
  const auto is_done = [&] {
    return crowded_steps >= patience || space.has_settled(HUGE_VAL, best_error, settings.tolerance);
  };
  while (!is_done() && steps < most_steps) {
    report_progress(space.context(), "fitting", static_cast<double>(steps++) / most_steps);
    svd.normalise(svd.refine());
    const Spectrum spectrum = svd.refine();
    const auto wanted = static_cast<int>((spectrum.roots.array() > threshold).count());
    const int rank = std::min(wanted, settings.rank);
    BlockPair<T> factors = svd.shrunken(spectrum, rank, threshold);
    svd.normalise(spectrum);
    const double error = multipliers.ascend(factors, rank, stride.length(), stride.momentum());
    stride.record(error);
    crowded_steps = error < 0.98 * best_error ? 0 : crowded_steps + (wanted > rank ? 1 : 0);
    if (error < best_error) {
      best = std::move(factors);
      best_error = error;
    }
  }
  return {{space.download(best.left, settings.rank), space.download(best.right, settings.rank)},
          space.outcome(steps, is_done(), best_error)};
}

template LowRankFit fit_svt(Workspace<float>&, const AlsSettings&);
template LowRankFit fit_svt(Workspace<double>&, const AlsSettings&);

}  // namespace gapless::classic

#include "lowrank/balance.hpp"

#include <Eigen/Eigenvalues>

namespace gapless {
namespace {

using Square = Eigen::MatrixXd;

Square corner(std::span<const double> gram, int width, int rank) {
  return Eigen::Map<const Square>(gram.data(), width, width).topLeftCorner(rank, rank);
}

std::vector<double> embed(const Square& transform, int width) {
  std::vector<double> square(static_cast<std::size_t>(width) * width);
  for (int i = 0; i < width; ++i) {
    for (int j = 0; j < width; ++j) {
      const bool is_inside = i < transform.rows() && j < transform.cols();
      square[i * width + j] = is_inside ? transform(i, j) : i == j ? 1 : 0;
    }
  }
  return square;
}

}  // namespace

// With right' right = F F' and F' left' left F = W S^2 W', the product has the singular values S.
// The left transform is F W S^(-1/2), and the right one is its inverse transposed.
Balance balance_factors(std::span<const double> left_gram, std::span<const double> right_gram,
                        int width, int rank) {
  // Below this share of the largest, a singular value is lost in rounding its square.
  constexpr double negligible = 1e-7;
  const Square left = corner(left_gram, width, rank);
  Eigen::SelfAdjointEigenSolver<Square> eigen(corner(right_gram, width, rank));
  const Square root =
      eigen.eigenvectors() * eigen.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
  const Square weighted = left * root;
  eigen.compute(Square(root.transpose()) * weighted);
  const Eigen::VectorXd singular = eigen.eigenvalues().cwiseMax(0).cwiseSqrt();

  Square to_left = root * eigen.eigenvectors();
  Square to_right = weighted * eigen.eigenvectors();
  for (int place = 0; place < rank; ++place) {
    const bool is_kept = singular[place] > negligible * singular[rank - 1];
    to_left.col(place) *= is_kept ? std::pow(singular[place], -0.5) : 0;
    to_right.col(place) *= is_kept ? std::pow(singular[place], -1.5) : 0;
  }
  return {embed(to_left, width), embed(to_right, width)};
}

}  // namespace gapless

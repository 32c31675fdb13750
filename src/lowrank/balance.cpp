#include "lowrank/balance.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace gapless {
namespace {

using Square = Eigen::MatrixXd;

/// A factor, and all that it is to be multiplied by so far.
struct Transformed {
  Transformed(const FactorSummary& summary, int width)
      : gram(Eigen::Map<const Square>(summary.gram.data(), width, width)),
        unknowns(summary.unknowns),
        transform(Square::Identity(width, width)) {}

  [[nodiscard]] Square identity() const { return Square::Identity(gram.rows(), gram.cols()); }

  void multiply(const Square& square) {
    transform *= square;
    gram = Square(square.transpose()) * Square(gram * square);
  }

  [[nodiscard]] std::vector<double> rows_first() const {
    const Square transposed = transform.transpose();
    return {transposed.data(), transposed.data() + transposed.size()};
  }

  Square gram;
  Unknowns unknowns;
  Square transform;
};

// Taking a constant `shift` from every line of `own` is made up for by adding other * shift to
// the offsets of `other`. The best shift is a small ridge regression.
void move_means_to_offsets(Transformed& own, Transformed& other) {
  const int constant = own.unknowns.constant;
  const double offset_ridge = other.unknowns.offset_ridge;
  Square system = own.identity();
  Eigen::VectorXd target = Eigen::VectorXd::Zero(system.rows());
  for (int i = 0; i < own.unknowns.used; ++i) {
    if (i == constant) continue;
    for (int j = 0; j < own.unknowns.used; ++j) {
      system(i, j) = j == constant ? 0 : offset_ridge * other.gram(i, j);
    }
    system(i, i) += own.unknowns.ridge_at(i) * own.gram(constant, constant);
    target[i] =
        own.unknowns.ridge_at(i) * own.gram(i, constant) - offset_ridge * other.gram(i, constant);
  }
  const Eigen::VectorXd shift = system.ldlt().solve(target);
  Square taken = own.identity();
  Square given = own.identity();
  taken.row(constant) -= shift.transpose();
  given.col(constant) += shift;
  own.multiply(taken);
  other.multiply(given);
}

// With right' right = F F' and F' left' left F = W S^2 W', the product has the singular values S.
// The left transform is F W S^(-1/2), and the right one is its inverse transposed.
void share_singular_values(Transformed& left, Transformed& right) {
  // Below this share of the largest, a singular value is lost in rounding its square.
  constexpr double negligible = 1e-7;
  const int rank = left.unknowns.rank;
  Eigen::SelfAdjointEigenSolver<Square> eigen(Square(right.gram.topLeftCorner(rank, rank)));
  const Square root =
      eigen.eigenvectors() * eigen.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
  const Square weighted = Square(left.gram.topLeftCorner(rank, rank)) * root;
  eigen.compute(Square(Square(root.transpose()) * weighted));
  const Eigen::VectorXd singular = eigen.eigenvalues().cwiseMax(0).cwiseSqrt();

  const auto apply = [&](Transformed& factor, const Square& basis, double power) {
    Square square = factor.identity();
    square.topLeftCorner(rank, rank) = Square(basis * eigen.eigenvectors());
    for (int place = 0; place < rank; ++place) {
      const bool is_kept = singular[place] > negligible * singular[rank - 1];
      square.col(place) *= is_kept ? std::pow(singular[place], power) : 0;
    }
    factor.transform *= square;
  };
  apply(left, root, -0.5);
  apply(right, weighted, -1.5);
}

}  // namespace

Balance balance_factors(const FactorSummary& left, const FactorSummary& right, int width) {
  Transformed new_left(left, width);
  Transformed new_right(right, width);
  if (left.unknowns.constant >= 0) {
    move_means_to_offsets(new_left, new_right);
    move_means_to_offsets(new_right, new_left);
  }
  if (left.unknowns.rank > 0) share_singular_values(new_left, new_right);
  return {new_left.rows_first(), new_right.rows_first()};
}

}  // namespace gapless

#pragma once

#include <array>
#include <limits>

#include "federation/own_cells.hpp"
#include "federation/own_columns.hpp"
#include "federation/round.hpp"

namespace gapless::federation {

/// All but its column factor is public, and the same for every owner.
struct Fit {
  Factors factors;  ///< `right` is this owner's, solved from `left`.
  double ridge = 0;
  /// On hidden cells: the geometric mean of the owners' losses, so that no unit matters.
  double loss = std::numeric_limits<double>::infinity();
  std::array<double, tally_count> tallies{};
  int rounds = 0;
  bool converged = false;

  [[nodiscard]] int rank() const { return static_cast<int>(factors.left.columns) - 2; }
};

/// When a fit ends.
struct Stop {
  double gain = 0;  ///< Once a round lowers the objective by less than this share of it.
  int most_rounds = 0;
  /// It is given up once its loss is above this one, and rising.
  double rival_loss = std::numeric_limits<double>::infinity();
};

/// Takes one owner through the rounds of a fit. Every decision rests on the server's answers
/// alone, so all owners make the same ones.
class Fitter {
 public:
  /// With `is_trial`, fits leave out the hidden cells and are scored on them.
  Fitter(const OwnColumns& columns, Gathering& gathering, bool is_trial);

  /// Starts from the strongest factors of `start`, and from random ones where those run out.
  Fit fit(int rank, double ridge, const Stop& stop, const Fit& start);
  /// Starts from `start` as it is.
  Fit resume(const Fit& start, const Stop& stop);

 private:
  Fit iterate(DenseMatrix<double> left, double ridge, const Stop& stop);
  /// Sets all of `fit` from its left factor and ridge, and returns the next left factor.
  DenseMatrix<double> take_round(Fit& fit);

  const OwnColumns& columns_;
  Gathering& gathering_;
  bool is_trial_;
  OwnCells cells_;
  int draws_ = 0;
};

}  // namespace gapless::federation

// Tables whose rows and columns are the same things, such as round-trip times between hosts.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "complete/als_part.hpp"
#include "complete/estimator.hpp"
#include "complete/job.hpp"
#include "survey/known_cells.hpp"

namespace gapless {

/// Whether the table is square, and its labels do not deny that row i and column i are one thing.
bool may_be_mirrored(const Table& table);

/// The value that the known cells of such a table's diagonal share; otherwise NaN.
double constant_diagonal(const Table& table);

/// A method's estimates of some cells and of their mirror images, and those images where known.
class MirrorImages {
 public:
  MirrorImages(const KnownCells& known, const Estimator& method, std::span<const Cell> cells);

  [[nodiscard]] std::vector<double> estimates(const Symmetry& symmetry, const Bounds& bounds) const;

 private:
  std::span<const Cell> cells_;
  std::vector<double> own_;
  std::vector<double> images_;
  std::vector<double> known_images_;
};

/// `method` with the symmetry applied to its estimates.
std::unique_ptr<Estimator> with_symmetry(std::unique_ptr<Estimator> method, const Job& job,
                                         const KnownCells& known, const Symmetry& symmetry);

}  // namespace gapless

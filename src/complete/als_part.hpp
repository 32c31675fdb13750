#pragma once

#include <optional>
#include <vector>

#include "complete/limits.hpp"
#include "complete/scaling.hpp"
#include "complete/split.hpp"
#include "core/cells.hpp"
#include "gapless/fill.hpp"
#include "lowrank/settings.hpp"

namespace gapless {

/// All that defines one low-rank fit of scaled values.
struct AlsRecipe {
  AlsSettings settings;
  double clip = unlimited;  ///< Errors beyond this count by their size, and not by its square.

  [[nodiscard]] bool is_robust() const { return clip < unlimited; }
};

/// How far an estimate follows the errors that the model makes on known cells like it.
struct NeighbourPull {
  double strength = 0;
  double clip = unlimited;  ///< Larger errors count as this.
  bool by_rows = false;
  bool by_columns = false;
};

/// What ties the cells of a table whose rows and columns are the same things.
struct Symmetry {
  double known_share = 0;     ///< Of the mirror image in a fill, where that image is known.
  double estimate_share = 0;  ///< Of the image's estimate, where it is not.
  double diagonal = hole<>;   ///< The constant on the diagonal, if there is one.

  [[nodiscard]] bool has_diagonal() const { return !std::isnan(diagonal); }
  [[nodiscard]] bool is_used() const {
    return known_share > 0 || estimate_share > 0 || has_diagonal();
  }
};

struct AlsMember {
  AlsRecipe recipe;
  /// One row for each column whose scale is not 0; where the rows were split, for each part in
  /// turn.
  DenseMatrix<double> right;
  /// If above 0, new rows are fitted without offsets and with this ridge, in place of the recipe's.
  double noise = 0;
};

/// What a model keeps of low-rank completion.
struct AlsPart {
  Method method = Method::als;  ///< Like `smoothness`, as `SolverChoice` has it.
  double smoothness = 0;
  Precision precision = Precision::float32;
  Scaling scaling;
  std::vector<AlsMember> members;  ///< They are averaged. The best comes first.
  NeighbourPull pull;
  Symmetry symmetry;
  /// Of rows, only the number of parts is kept. Of columns, those whose scale is not 0 are listed.
  std::optional<Split> split;

  /// Whether this is no more than its method makes by itself.
  [[nodiscard]] bool is_plain() const {
    return members.size() == 1 && !members.front().recipe.is_robust() && scaling.roots == 0 &&
           pull.strength == 0 && !symmetry.is_used();
  }
};

}  // namespace gapless

// The orders that cells are sorted into. With the last mode of an order free, its fibers are runs
// of cells; with the last two, its slices are. A stable sort by one mode brings that mode to the
// front, so most orders cost far less than a whole sort when they follow the right one.
#pragma once

#include <vector>

#include "tensor_features/cell_layout.hpp"

namespace gapless {

/// The lists that features are asked of.
struct TensorLists {
  bool nnz_per_fiber = false;
  bool nnz_per_slice = false;
  bool fibers_per_slice = false;
};

struct ModeOrder {
  std::vector<int> modes;      ///< The slowest first. All but the last two ascend.
  TensorLists lists;           ///< Those that this order adds to.
  std::vector<BitSpan> sorts;  ///< What leads here from the order before.

  /// The same number for the two orders that give a family of slices its rows and its columns.
  [[nodiscard]] int slice_family() const;
};

/// A family holds a count for each slice from the first of its two orders to the second.
constexpr int most_open_families = 3;

/// Starts from cells that are sorted by all modes in turn.
std::vector<ModeOrder> plan_itinerary(const CellLayout& layout, const TensorLists& wanted);

}  // namespace gapless

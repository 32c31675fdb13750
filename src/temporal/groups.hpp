#pragma once

#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "temporal/habits.hpp"

namespace gapless::temporal {

/// Series that are modelled together. A model of all series at once would cost the square of their
/// number, and most pairs have little to tell each other.
struct Group {
  std::vector<std::int64_t> members;  ///< Columns of the grid, in order.
  Habits habits;
};

constexpr int largest_group = 256;

/// Deals the series that have a known cell into groups of similar ones, and sets their units and
/// weights.
std::vector<Group> form_groups(const Context& context, const DenseMatrix<float>& grid);

}  // namespace gapless::temporal

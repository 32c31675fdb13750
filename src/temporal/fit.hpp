// Filling series on a regular grid in time: several candidates, and a combination of them that is
// learned on hidden cells. This is the way in for the code above.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/table.hpp"
#include "kernels/device.hpp"

namespace gapless::temporal {

/// All candidates combined, or one family of them alone.
enum class Family { blend, gaussian, tensor, seasonal };

struct Settings {
  Family family = Family::blend;
  /// In steps; 0 if there is none, which `tensor` and `seasonal` cannot do without. The grid must
  /// hold at least two periods.
  int period = 0;
  bool is_fast = false;
};

/// Estimates of a grid. Rows are steps and columns are series.
struct Fills {
  /// Known cells as they were. A series without a known cell stays NaN.
  DenseMatrix<float> values;
  /// For each hole, a positive number that its error is expected to be in proportion to. Empty
  /// unless it was asked for.
  DenseMatrix<float> spreads;
};

/// A hidden cell that nothing was fitted to, so that its error is an honest one.
struct Check {
  std::int64_t hidden_index = 0;
  float estimate = 0;
  float spread = 0;
};

/// All that `extend` needs, as named arrays for a model file. Its size does not grow with the
/// number of steps.
using Learned = std::map<std::string, std::vector<float>>;

struct Fit {
  Fills fills;
  std::vector<Check> checks;  ///< Part of the hidden cells, in their order.
  Learned learned;
};

/// `hidden` are known cells, about an eighth of them, in gaps like the real ones and in row order.
/// Without any, the combination is a fixed one. Values may be of any size and sign.
Fit fit(const Context& context, Device& device, const DenseMatrix<float>& grid,
        std::span<const Cell> hidden, const Settings& settings, bool wants_spreads);

/// Fills new steps of the same series, without fitting again. `first_step` is the place of the
/// first of them on the grid that was fitted; it may lie anywhere before, in or after that grid.
/// Throws `bad_input` if `learned` is not what `fit` gave.
Fills extend(const Context& context, Device& device, const Learned& learned,
             const DenseMatrix<float>& steps, std::int64_t first_step, bool wants_spreads);

/// Roughly the arithmetic of `fit`, for `open_device`.
double fit_operations(std::int64_t steps, std::int64_t series, const Settings& settings);

}  // namespace gapless::temporal

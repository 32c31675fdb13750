#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

/// For each fill, a size that its error is expected to be in proportion to.
class Spreads {
 public:
  using Visit = std::function<void(const Cell&, double spread)>;

  virtual ~Spreads() = default;

  [[nodiscard]] virtual std::vector<double> of_holes(std::span<const Cell> holes,
                                                     std::span<const double> estimates) const = 0;

  /// Calls `visit` for every hole of the table, from several threads.
  virtual void for_all_holes(const Matrix& filled, const Visit& visit) const = 0;
};

}  // namespace gapless

// Lasting changes of level, which are events however long they last and must not shape the normal.
#pragma once

#include <span>
#include <vector>

namespace gapless::anomalies {

struct Excursions {
  double home = 0;
  std::vector<char> is_away;  ///< For each level; empty if there is no excursion.

  [[nodiscard]] bool any() const { return !is_away.empty(); }

  template <class T>
  [[nodiscard]] std::vector<T> at_home(std::vector<T> values) const {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < is_away.size(); ++at) {
      if (is_away[at] == 0) values[kept++] = values[at];
    }
    if (any()) values.resize(kept);
    return values;
  }
};

/// None if the levels wander anyway, or leave home time and again.
Excursions excursions_of(std::span<const double> levels, double noise);

}  // namespace gapless::anomalies

#pragma once

#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "survey/series.hpp"

namespace gapless {

/// A longer copy would leave too little of its series to learn from.
constexpr std::int64_t spans_per_longest_copy = 4;

/// Copies the gaps of one series to random places in it. A copy lies between two known values that
/// stay known, so it is as long as its original: runs hidden anywhere would merge with the gaps
/// beside them and overstate the error.
class GapCopier {
 public:
  struct HiddenRow {
    std::int64_t row = 0;
    std::int64_t original = 0;  ///< The row of the real gap that it stands for.
  };

  /// For each hole in the gaps, `rate` known cells are hidden on average.
  GapCopier(Series series, const Random& random, double rate);

  void add(const RowRange& gap);
  /// Places the copies of all gaps that were added.
  std::vector<HiddenRow> place();

 private:
  enum class Role : char { free, edge, hidden };

  std::size_t draw(std::size_t count) { return random_.bits(++draws_) % count; }
  void place_whole(const RowRange& gap);
  bool try_to_place(const RowRange& gap);

  Series series_;
  Random random_;
  double rate_;
  double owed_;
  std::uint64_t draws_ = 0;
  int fruitless_attempts_ = 0;
  std::vector<Role> roles_;
  std::vector<RowRange> copies_;
  std::vector<HiddenRow> hidden_;
};

}  // namespace gapless

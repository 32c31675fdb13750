// One epoch of stochastic gradient descent. At a cell with residual e, whose row and column have
// the vectors x and y,
//
//   x += w y,  y += w x,  w = e / max(1 / rate, |x|^2 + |y|^2 + |e|)
//
// So w is rate * e unless that would overshoot, and no rate can make the descent diverge. The
// ridge shrinks each line by about exp(-rate * ridge) in the course of the epoch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "core/shuffle.hpp"
#include "kernels/low_rank_types.hpp"

namespace gapless {

template <class T>
struct SgdEpoch {
  Lines<T> left;
  Lines<T> right;
  Unknowns of_left;
  Unknowns of_right;
  double rate = 0;
  double magnitude = 1;  ///< About the root mean square of the values.
  double residual = 1;   ///< And of the residuals.
  Random order{0, 0};

  /// The numbers below `count`, in this epoch's order.
  [[nodiscard]] std::vector<int> shuffled(int count) const {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    shuffle(numbers, order);
    return numbers;
  }
};

template <class T>
class SgdKernel {
 public:
  virtual ~SgdKernel() = default;

  /// Visits every cell once, in an order that suits the back end and is free of races. Adds the
  /// squared residuals that it met.
  virtual void run(const SgdEpoch<T>& epoch, double* squared_error) = 0;
};

/// An order for thousands of workers. The entries are cut into chunks, which are dealt to rounds
/// like cards. Within a round a row belongs to one worker and moves at once. A column is shared,
/// so its moves are summed and made when the round ends. So are those of a heavy row: one that is
/// long enough to have two chunks in a round. A column with far more cells than it needs follows
/// only some of them in each epoch, drawn anew.
struct Rounds {
  static constexpr int chunk = 32;
  /// A sum of moves is scaled down until the curvature along it is sure to be below this.
  static constexpr float largest_load = 1.5;

  Rounds(std::int64_t rows, std::int64_t columns, std::int64_t known)
      : chunks(ceil_div(known, chunk)),
        most_followed(std::max<std::int64_t>(1024, 4 * known / (rows + 1))) {
    constexpr std::int64_t cells_per_column = 8;
    constexpr std::int64_t cells_that_fill_a_gpu = 1 << 18;
    const std::int64_t followed = std::min(known / (columns + 1), most_followed);
    count = static_cast<int>(
        std::clamp<std::int64_t>(followed / cells_per_column, 16,
                                 std::max<std::int64_t>(64, known / cells_that_fill_a_gpu)));
  }

  /// The share of its cells that a column follows.
  [[nodiscard]] constexpr float followed_share(std::int64_t cells) const {
    return cells > most_followed ? static_cast<float>(most_followed) / static_cast<float>(cells)
                                 : 1;
  }
  [[nodiscard]] static constexpr bool follows(const Random& order, std::int64_t entry,
                                              float share) {
    return static_cast<float>(order.bits(~entry) >> 40) < share * 0x1p24F;
  }

  [[nodiscard]] constexpr std::int64_t most_chunks() const { return ceil_div(chunks, count); }

  /// For a row with these entries, counted from the first of all.
  [[nodiscard]] constexpr bool is_heavy(std::int64_t begin, std::int64_t end) const {
    return (end - 1) / chunk - begin / chunk >= count;
  }
  /// A number below `most_chunks` that no other heavy row has.
  [[nodiscard]] constexpr std::int64_t slot_of(std::int64_t begin) const {
    return begin / chunk / count;
  }

  std::int64_t chunks;
  std::int64_t most_followed;
  int count;
};

}  // namespace gapless

#include "complete/nearest_lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

constexpr std::int64_t most_neighbours = 32;

constexpr std::int64_t lanes = 16;
using Block = std::array<float, lanes>;

/// A factor with each place of `lanes` lines side by side, as vector registers want it.
class Blocks {
 public:
  explicit Blocks(const DenseMatrix<double>& factor)
      : places_(factor.columns), blocks_(ceil_div(factor.rows, lanes) * places_) {
    for (std::int64_t line = 0; line < factor.rows; ++line) {
      for (std::int64_t place = 0; place < places_; ++place) {
        blocks_[line / lanes * places_ + place][line % lanes] =
            static_cast<float>(factor(line, place));
      }
    }
  }

  void find_squared_distances(std::int64_t line, std::vector<float>& distances) const {
    const Block* own = blocks_.data() + line / lanes * places_;
    for (std::int64_t first = 0; first < std::ssize(distances); first += lanes) {
      const Block* others = blocks_.data() + first / lanes * places_;
      Block sums{};
      for (std::int64_t place = 0; place < places_; ++place) {
        const float value = own[place][line % lanes];
        for (std::int64_t lane = 0; lane < lanes; ++lane) {
          sums[lane] += (others[place][lane] - value) * (others[place][lane] - value);
        }
      }
      std::copy_n(sums.begin(), std::min(lanes, std::ssize(distances) - first),
                  distances.begin() + first);
    }
    distances[line] = std::numeric_limits<float>::infinity();
  }

 private:
  std::int64_t places_;
  std::vector<Block> blocks_;
};

}  // namespace

bool NearestLines::suits(std::int64_t lines, std::int64_t known) {
  constexpr std::int64_t always_affordable = 6000;
  return lines >= 16 && (lines <= always_affordable || lines * lines <= 64 * known);
}

NearestLines::NearestLines(const Context& context, const DenseMatrix<double>& factor)
    : count_(std::clamp<std::int64_t>((factor.rows - 1) / 2, 0, most_neighbours)),
      near_(factor.rows * count_) {
  const Blocks blocks(factor);
  const auto search_range = [&](std::int64_t begin, std::int64_t end) {
    check_stop(context);
    std::vector<float> distances(factor.rows);
    std::vector<std::int32_t> order(factor.rows);
    for (std::int64_t line = begin; line < end; ++line) {
      blocks.find_squared_distances(line, distances);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::partial_sort(order, order.begin() + count_ + 1, {},
                                [&](std::int32_t other) { return distances[other]; });
      const float reach = distances[order[count_]];
      for (std::int64_t rank = 0; rank < count_; ++rank) {
        const float nearness = reach > 0 ? 1 - distances[order[rank]] / reach : 0;
        near_[line * count_ + rank] = {order[rank], std::pow(nearness, 4.0F)};
      }
    }
  };
  parallel_ranges(thread_count(context), factor.rows, 64, search_range);
}

NearestLines NearestLines::among(std::span<const std::int64_t> kept) const {
  NearestLines fewer;
  if (count_ == 0) return fewer;
  std::vector<std::int32_t> places(near_.size() / count_, -1);
  for (std::int32_t place = 0; place < std::ssize(kept); ++place) places[kept[place]] = place;
  fewer.count_ = count_;
  for (const std::int64_t line : kept) {
    for (const NearLine& near : of(line)) {
      const std::int32_t place = places[near.line];
      fewer.near_.push_back(place < 0 ? NearLine{} : NearLine{place, near.weight});
    }
  }
  return fewer;
}

}  // namespace gapless

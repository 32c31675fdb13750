#include "tensor_features/itinerary.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "core/arithmetic.hpp"
#include "gapless/tensor_features.hpp"

namespace gapless {
namespace {

std::vector<ModeOrder> orders_for(int modes, const TensorLists& wanted) {
  if (modes == 1) return {{{0}, {.nnz_per_fiber = wanted.nnz_per_fiber}}};
  std::vector<ModeOrder> orders;
  for (int across = 0; across < modes; ++across) {
    for (int along = 0; along < modes; ++along) {
      if (along == across) continue;
      ModeOrder order;
      for (int mode = 0; mode < modes; ++mode) {
        if (mode != across && mode != along) order.modes.push_back(mode);
      }
      const bool fibers_ascend = order.modes.empty() || order.modes.back() < across;
      order.modes.insert(order.modes.end(), {across, along});
      order.lists = {wanted.nnz_per_fiber && fibers_ascend, wanted.nnz_per_slice && across < along,
                     wanted.fibers_per_slice};
      if (order.lists.nnz_per_fiber || order.lists.nnz_per_slice || order.lists.fibers_per_slice) {
        orders.push_back(std::move(order));
      }
    }
  }
  return orders;
}

/// The front of `modes` that must be sorted by. The rest already stand in their turn.
std::span<const int> out_of_turn(const std::vector<int>& modes, const std::vector<int>& turn_of) {
  std::size_t front = modes.size() - 1;
  while (front > 0 && turn_of[modes[front - 1]] < turn_of[modes[front]]) --front;
  return {modes.data(), front};
}

std::int64_t radix_passes(const CellLayout& layout, std::span<const int> modes) {
  std::int64_t passes = 0;
  for (const int mode : modes) passes += ceil_div(layout.bits(mode).end - layout.bits(mode).low, 8);
  return passes;
}

}  // namespace

int ModeOrder::slice_family() const {
  const auto [low, high] = std::minmax(modes.end()[-2], modes.end()[-1]);
  return low * SparseTensor::most_modes + high;
}

std::vector<ModeOrder> plan_itinerary(const CellLayout& layout, const TensorLists& wanted) {
  std::vector<ModeOrder> orders = orders_for(layout.modes(), wanted);
  std::vector<int> turn_of(layout.modes());
  std::iota(turn_of.begin(), turn_of.end(), 0);
  std::set<int> open;
  const auto cost = [&](const ModeOrder& order) {
    const bool must_wait =
        open.size() == most_open_families && !open.contains(order.slice_family());
    return must_wait ? std::numeric_limits<std::int64_t>::max()
                     : radix_passes(layout, out_of_turn(order.modes, turn_of));
  };
  for (auto next = orders.begin(); next != orders.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, orders.end(), {}, cost));
    next->sorts = layout.sorts_by(out_of_turn(next->modes, turn_of));
    for (int turn = 0; turn < layout.modes(); ++turn) turn_of[next->modes[turn]] = turn;
    if (next->lists.fibers_per_slice && open.erase(next->slice_family()) == 0) {
      open.insert(next->slice_family());
    }
  }
  return orders;
}

}  // namespace gapless

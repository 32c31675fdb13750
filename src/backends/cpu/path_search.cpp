#include "backends/cpu/path_search.hpp"

#include <algorithm>
#include <bit>

namespace gapless {

inline std::int64_t PathSearch::bucket_of(double distance) const {
  constexpr double last = 0x1p62;
  return static_cast<std::int64_t>(std::min(last, distance * buckets_per_cost_));
}

[[gnu::always_inline]] inline void PathSearch::push(const Label& label) {
  const std::int64_t bucket = bucket_of(label.distance);
  if (bucket - current_ < ring_size) [[likely]] {
    const auto place = static_cast<unsigned>(bucket) % ring_size;
    ring_[place].emplace_back() = label;
    occupied_ |= std::uint64_t{1} << place;
  } else {
    beyond_.push_back(label);
    std::push_heap(beyond_.begin(), beyond_.end());
  }
}

bool PathSearch::advance() {
  if (occupied_ != 0) {
    current_ += std::countr_zero(std::rotr(occupied_, static_cast<int>(current_ % ring_size)));
  } else if (!beyond_.empty()) {
    current_ = bucket_of(beyond_.front().distance);
  }
  while (!beyond_.empty() && bucket_of(beyond_.front().distance) - current_ < ring_size) {
    push(beyond_.front());
    std::pop_heap(beyond_.begin(), beyond_.end());
    beyond_.pop_back();
  }
  return occupied_ != 0;
}

void PathSearch::run(const PathGraph& graph, std::span<const std::int32_t> destinations,
                     double* distances) {
  std::fill_n(distances, graph.nodes, no_path);
  visited_.clear();
  buckets_per_cost_ = std::min(2 / graph.typical_cost, std::numeric_limits<double>::max());
  current_ = 0;
  for (const std::int32_t destination : destinations) {
    distances[destination] = 0;
    push({0, destination});
  }
  while (advance()) {
    std::vector<Label>& bucket = ring_[current_ % ring_size];
    // NOLINTNEXTLINE(modernize-loop-convert): the bucket grows meanwhile.
    for (std::size_t taken = 0; taken < bucket.size(); ++taken) {
      const auto [distance, node] = bucket[taken];
      if (distance > distances[node]) continue;
      visited_.push_back(node);
      const Inlet* end = graph.inlets + graph.inlet_starts[node + 1];
      for (const Inlet* inlet = graph.inlets + graph.inlet_starts[node]; inlet < end; ++inlet) {
        const double offer = inlet->cost + distance;
        if (offer >= distances[inlet->tail]) continue;
        distances[inlet->tail] = offer;
        if (graph.is_through[inlet->tail] != 0) push({offer, inlet->tail});
      }
    }
    bucket.clear();
    occupied_ &= ~(std::uint64_t{1} << current_ % ring_size);
  }
}

}  // namespace gapless

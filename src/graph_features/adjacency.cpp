#include "graph_features/adjacency.hpp"

#include <algorithm>

#include "backends/reference/counting_sort.hpp"
#include "core/parallel.hpp"

namespace gapless {

Adjacency::Adjacency(int threads, const EdgeList& graph, ArcDirection direction)
    : starts_(graph.vertices + 1),
      heads_(graph.edges.size() * (direction == ArcDirection::both ? 2 : 1)) {
  const auto walk = [&](std::int64_t begin, std::int64_t end, auto visit) {
    for (std::int64_t edge = begin; edge < end; ++edge) {
      const auto [source, target] = graph.edges[edge];
      if (source == target) continue;
      if (direction != ArcDirection::against) visit(source, target, std::byte{});
      if (direction != ArcDirection::along) visit(target, source, std::byte{});
    }
  };
  std::vector<std::byte> no_values(heads_.size());
  counting_sort(
      threads, std::ssize(graph.edges), walk,
      LineStore<std::byte>{graph.vertices, starts_.data(), heads_.data(), no_values.data()});

  std::vector<std::int32_t> distinct(graph.vertices);
  parallel_ranges(threads, graph.vertices, vertices_per_task,
                  [&](std::int64_t begin, std::int64_t end) {
                    for (std::int64_t tail = begin; tail < end; ++tail) {
                      const auto first = heads_.begin() + starts_[tail];
                      const auto last = heads_.begin() + starts_[tail + 1];
                      std::sort(first, last);
                      distinct[tail] = static_cast<std::int32_t>(std::unique(first, last) - first);
                    }
                  });
  std::int64_t kept = 0;
  for (std::int64_t tail = 0; tail < graph.vertices; ++tail) {
    const auto first = heads_.begin() + std::exchange(starts_[tail], kept);
    if (first != heads_.begin() + kept) std::copy_n(first, distinct[tail], heads_.begin() + kept);
    kept += distinct[tail];
  }
  starts_.back() = kept;
  heads_.resize(kept);
}

Adjacency::Adjacency(int threads, const Adjacency& other, std::span<const std::int32_t> order)
    : heads_(other.arcs()) {
  const std::vector<std::int32_t> ranks = ranks_in(order);
  starts_.reserve(order.size() + 1);
  for (const std::int32_t vertex : order) starts_.push_back(starts_.back() + other.degree(vertex));
  parallel_ranges(threads, vertices(), vertices_per_task,
                  [&](std::int64_t begin, std::int64_t end) {
                    for (std::int64_t tail = begin; tail < end; ++tail) {
                      auto to = heads_.begin() + starts_[tail];
                      for (const std::int32_t head : other.heads(order[tail])) *to++ = ranks[head];
                      std::sort(heads_.begin() + starts_[tail], to);
                    }
                  });
}

std::int64_t Adjacency::find(std::int32_t tail, std::int32_t head) const {
  const std::span<const std::int32_t> own = heads(tail);
  const auto found = std::lower_bound(own.begin(), own.end(), head);
  return found != own.end() && *found == head ? starts_[tail] + (found - own.begin()) : -1;
}

DeviceArcs::DeviceArcs(Device& device, const Adjacency& arcs)
    : starts_(device, arcs.starts_), heads_(device, arcs.heads_) {
  std::vector<std::int32_t> hubs;
  for (std::int32_t vertex = 0; vertex < arcs.vertices(); ++vertex) {
    if (arcs.degree(vertex) > most_ordinary_degree) hubs.push_back(vertex);
  }
  hubs_ = Buffer<std::int32_t>(device, hubs);
  view_ = {arcs.vertices(), starts_.data(), heads_.data(), static_cast<std::int32_t>(hubs.size()),
           hubs_.data()};
}

std::vector<std::int32_t> ranks_in(std::span<const std::int32_t> order) {
  std::vector<std::int32_t> ranks(order.size());
  for (std::int32_t rank = 0; rank < std::ssize(order); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

}  // namespace gapless

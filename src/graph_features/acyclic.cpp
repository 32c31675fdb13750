#include "graph_features/acyclic.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/wide_count.hpp"

namespace gapless {

std::optional<std::vector<double>> acyclic_eigenvector(const Adjacency& out, const Adjacency& in) {
  std::vector<std::int64_t> awaited(in.vertices());
  std::vector<WideCount> paths(in.vertices());
  std::vector<std::int32_t> level;
  for (std::int32_t vertex = 0; vertex < in.vertices(); ++vertex) {
    awaited[vertex] = in.degree(vertex);
    if (awaited[vertex] > 0) continue;
    paths[vertex] = {1};
    level.push_back(vertex);
  }
  for (std::vector<std::int32_t> next;; level.swap(next), next.clear()) {
    for (const std::int32_t tail : level) {
      for (const std::int32_t head : out.heads(tail)) {
        if (--awaited[head] == 0) next.push_back(head);
      }
    }
    if (next.empty()) break;
    for (const std::int32_t tail : level) {
      for (const std::int32_t head : out.heads(tail)) {
        if (awaited[head] == 0) paths[head].add(paths[tail]);
      }
    }
  }
  if (std::ranges::any_of(awaited, [](std::int64_t count) { return count > 0; })) return {};

  WideCount all;
  for (const std::int32_t end : level) all.add(paths[end]);
  std::vector<double> values(in.vertices());
  double squares = 0;
  for (const std::int32_t end : level) {
    values[end] = paths[end].share_of(all);
    squares += values[end] * values[end];
  }
  for (const std::int32_t end : level) values[end] /= std::sqrt(squares);
  return values;
}

}  // namespace gapless

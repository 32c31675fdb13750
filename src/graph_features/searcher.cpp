#include "graph_features/searcher.hpp"

#include <algorithm>
#include <bit>

#include "backends/reference/reference.hpp"
#include "graph_features/close_order.hpp"
#include "graph_features/spells.hpp"
#include "kernels/graphs.hpp"
#include "kernels/transfers.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

std::int64_t search_budget(const GraphJob& job) {
  if (job.device.is_host()) return host_budget(job.context) / 4 * 3;
  // A round figure, since the plan decides the last digits of a result.
  const auto free = static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(job.device.transfers()->free_bytes() / 4 * 3)));
  return job.context.memory > 0 ? std::min(job.context.memory / 4 * 3, free) : free;
}

}  // namespace

PathSearcher::PathSearcher(const GraphJob& job, const PathQuery& query, std::int64_t all_ends,
                           std::int64_t most_ends)
    : job_(job),
      query_(query),
      order_(close_order(job.graph)),
      ranks_(ranks_in(order_)),
      ahead_(job.threads(), query.against(job.graph), order_),
      behind_(&query.along(job.graph) == &query.against(job.graph)
                  ? Adjacency()
                  : Adjacency(job.threads(), query.along(job.graph), order_)),
      device_ahead_(job.device, ahead_),
      device_behind_(job.device, behind_),
      plan_{device_ahead_.view(),
            behind_.vertices() == 0 ? device_ahead_.view() : device_behind_.view(),
            query.hops,
            query.counts_paths,
            query.sums_degrees,
            most_ends,
            search_budget(job)},
      all_ends_(all_ends) {
  require_memory("following the paths of this graph", job.device.graphs().least_bytes(plan_),
                 plan_.bytes);
  searches_ = job.device.graphs().open_searches(plan_);
}

SearchTallies PathSearcher::run(std::span<const std::int32_t> ends) {
  std::vector<std::int32_t> sources;
  sources.reserve(ends.size());
  for (const std::int32_t end : ends) sources.push_back(ranks_[end]);
  std::ranges::sort(sources);

  std::vector<std::int32_t> given_back;
  in_spells(std::ssize(sources), searches_->batch(), [&](auto first, auto count) {
    report_progress(job_.context, query_.stage, quotient(ends_done_, all_ends_));
    const std::vector<std::int32_t> more = searches_->run(std::span(sources).subspan(first, count));
    given_back.insert(given_back.end(), more.begin(), more.end());
    ends_done_ += count;
  });
  SearchTallies ranked = searches_->collect();
  if (!given_back.empty()) count_widely(given_back, ranked);

  SearchTallies tallies{{}, std::move(ranked.pairs_at)};
  tallies.of_vertex.reserve(ranks_.size());
  for (const std::int32_t rank : ranks_) tallies.of_vertex.push_back(ranked.of_vertex[rank]);
  return tallies;
}

void PathSearcher::count_widely(std::span<const std::int32_t> sources,
                                SearchTallies& tallies) const {
  const std::unique_ptr<Device> host = open_reference_device();
  const DeviceArcs arcs(*host, ahead_);
  const SearchPlan plan{.ahead = arcs.view(), .hops = plan_.hops, .counts_paths = true};
  const std::int64_t fitting = host_budget(job_.context) / host->graphs().least_bytes(plan);
  const auto threads = static_cast<int>(std::clamp<std::int64_t>(fitting, 1, job_.threads()));
  const auto workers = share_with_tools(
      job_.context, "counting very many paths", threads, std::ssize(sources),
      [&] { return host->graphs().open_searches(plan); },
      [&](auto& worker, std::int64_t index) { worker->run(sources.subspan(index, 1)); });
  for (const auto& worker : workers) {
    if (!worker) continue;
    const SearchTallies own = (*worker)->collect();
    for (std::size_t vertex = 0; vertex < own.of_vertex.size(); ++vertex) {
      tallies.of_vertex[vertex].passing.add(own.of_vertex[vertex].passing);
    }
  }
}

}  // namespace gapless

#include "graph_features/spectral_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "graph_features/acyclic.hpp"
#include "graph_features/iterations.hpp"

namespace gapless {
namespace {

/// The map that sums the values at the heads of each vertex.
VertexMap sum_of_heads(const GraphJob& job, std::string_view stage, const DeviceArcs& arcs,
                       const double* weights = nullptr) {
  return {job.context,
          stage,
          job.device,
          job.graph.vertices(),
          job.graph.either().arcs(),
          [&job, &arcs, weights](const double* from, double* to) {
            job.device.graphs().sum_heads(arcs.view(), weights, from, to);
          }};
}

void keep_limit(GraphJob& job, const std::string& name, Iterate limit) {
  if (!job.wanted.has(name)) return;
  if (!limit.has_settled) {
    job.found.warnings.push_back(
        name + " is an estimate: its iteration had not settled when it was stopped");
  }
  job.keep(job.found.vertices,
           {name, std::move(limit.values),
            limit.has_settled ? Exactness::exact : Exactness::estimate, limit.error});
}

Iterate scaled_to_sum_one(Iterate limit) {
  const double scale = quotient(1, std::accumulate(limit.values.begin(), limit.values.end(), 0.0));
  for (double& value : limit.values) value *= scale;
  limit.error *= scale;
  return limit;
}

Iterate find_eigenvector(GraphJob& job, const DeviceArcs& in) {
  const VertexMap map = sum_of_heads(job, "eigenvector centrality", in);
  if (!job.graph.is_directed()) return lanczos_iteration(map, map.filled(1));
  auto acyclic = acyclic_eigenvector(job.graph.out(), job.graph.in());
  if (!acyclic) return power_iteration(map);
  if (job.wanted.has("eigenvector") && job.graph.edges() > 0) {
    job.found.warnings.emplace_back(
        "the graph has no cycle, so eigenvector is 0 except where its longest paths end; katz or "
        "pagerank says more");
  }
  return {std::move(*acyclic)};
}

void find_eigenvector_and_katz(GraphJob& job, const DeviceArcs& in) {
  constexpr double usual_alpha = 0.1;
  constexpr double share_of_limit = 0.9;
  const std::optional<double>& given = job.options.katz_alpha;
  // The largest eigenvalue is at most the largest degree, which may be enough to know.
  double largest = 0;
  for (std::int32_t vertex = 0; vertex < job.graph.vertices(); ++vertex) {
    largest = std::max(largest, static_cast<double>(job.graph.in().degree(vertex)));
  }
  const bool is_in_doubt = given.value_or(usual_alpha) * largest > share_of_limit;
  if (job.wanted.has("eigenvector") || (job.wanted.has("katz") && is_in_doubt)) {
    Iterate eigenvector = find_eigenvector(job, in);
    largest = eigenvector.eigenvalue;
    keep_limit(job, "eigenvector", std::move(eigenvector));
  }
  if (!job.wanted.has("katz")) return;
  const double alpha = given.value_or(
      usual_alpha * largest > share_of_limit ? share_of_limit / largest : usual_alpha);
  constexpr double rounding = 1e-12;
  require_option(alpha * largest < 1 - rounding,
                 fmt::format("--katz-alpha must be under {:.6g} for this graph, which is 1 over "
                             "its largest eigenvalue",
                             quotient(1, largest)));
  Iterate katz = fixed_point(sum_of_heads(job, "Katz centrality", in), alpha);
  require_option(!katz.values.empty(),
                 fmt::format("Katz centrality overflows with an alpha of {:.6g}; give a smaller "
                             "--katz-alpha",
                             alpha));
  job.found.katz_alpha = alpha;
  keep_limit(job, "katz", std::move(katz));
}

// What dangling vertices and jumps give is the same for all, so it only changes the scale.
void find_pagerank(GraphJob& job, const DeviceArcs& in) {
  constexpr double damping = 0.85;
  std::vector<double> shares;
  shares.reserve(job.graph.in().arcs());
  for (std::int32_t vertex = 0; vertex < job.graph.vertices(); ++vertex) {
    for (const std::int32_t giver : job.graph.in().heads(vertex)) {
      shares.push_back(quotient(1, job.graph.out().degree(giver)));
    }
  }
  const Mirror<double> weights(job.device, shares);
  keep_limit(
      job, "pagerank",
      scaled_to_sum_one(fixed_point(sum_of_heads(job, "PageRank", in, weights.data()), damping)));
}

void find_hubs_and_authorities(GraphJob& job, const DeviceArcs& in) {
  const DeviceArcs out(job.device, job.graph.out());
  const VertexMap to_authorities = sum_of_heads(job, "hubs and authorities", in);
  const VertexMap to_hubs = sum_of_heads(job, {}, out);
  Buffer<double> hubs = to_hubs.filled(1);
  Buffer<double> authorities = to_hubs.filled(0);
  to_authorities.apply(hubs.data(), authorities.data());
  VertexMap round_trip = to_authorities;
  round_trip.arcs *= 2;
  round_trip.apply = [&](const double* from, double* to) {
    to_hubs.apply(from, hubs.data());
    to_authorities.apply(hubs.data(), to);
  };
  const Iterate authority = job.graph.edges() > 0 ? lanczos_iteration(round_trip, authorities)
                                                  : Iterate{authorities.download()};
  authorities.upload(authority.values);
  to_hubs.apply(authorities.data(), hubs.data());
  keep_limit(job, "authority", scaled_to_sum_one(authority));
  keep_limit(job, "hub",
             scaled_to_sum_one({hubs.download(), 0, authority.has_settled,
                                authority.error * std::sqrt(authority.eigenvalue)}));
}

void warn_of_components(GraphJob& job) {
  const std::size_t count = job.graph.components().all.size();
  std::string names;
  for (const char* name : {"eigenvector", "authority", "hub", "contribution"}) {
    if (job.wanted.has(name)) names.append(names.empty() ? "" : ", ").append(name);
  }
  if (count < 2 || names.empty()) return;
  job.found.warnings.push_back(fmt::format(
      "the graph has {} components that are not connected, and the weaker ones score 0 in "
      "{}; katz or pagerank compares them",
      count, names));
}

}  // namespace

void find_spectral_features(GraphJob& job) {
  warn_of_components(job);
  if (!job.wanted.has_any({"eigenvector", "katz", "pagerank", "authority", "hub"})) return;
  if (job.graph.vertices() == 0) {
    for (const char* name : {"eigenvector", "katz", "pagerank", "authority", "hub"}) {
      keep_limit(job, name, {});
    }
    return;
  }
  const DeviceArcs in(job.device, job.graph.in());
  find_eigenvector_and_katz(job, in);
  if (job.wanted.has("pagerank")) find_pagerank(job, in);
  if (job.wanted.has_any({"authority", "hub"})) find_hubs_and_authorities(job, in);
}

void find_contribution(GraphJob& job, std::span<const double> weights) {
  if (job.graph.vertices() == 0) return keep_limit(job, "contribution", {});
  const DeviceArcs arcs(job.device, job.graph.either());
  const Mirror<double> device_weights(job.device, weights);
  const VertexMap map = sum_of_heads(job, "contribution centrality", arcs, device_weights.data());
  keep_limit(job, "contribution", lanczos_iteration(map, map.filled(1)));
}

}  // namespace gapless

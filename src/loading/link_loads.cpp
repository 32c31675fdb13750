#include "loading/link_loads.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/open_device.hpp"
#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "loading/check_network.hpp"
#include "loading/equilibrium.hpp"
#include "loading/gpu_gain.hpp"
#include "loading/survey_demand.hpp"
#include "loading/unreachable.hpp"
#include "loading/warnings.hpp"

namespace gapless {
namespace {

void check_request(const LoadOptions& options, const Network& network) {
  require_option(options.gap > 0 && options.gap < 1, "--gap must lie between 0 and 1");
  require_option(options.max_iterations > 0, "--max-iterations must be at least 1");
  for (const std::int32_t link : options.failed) {
    require_option(link >= 0 && link < std::ssize(network.links),
                   fmt::format("the link at place {} cannot fail: the network has {} links", link,
                               network.links.size()));
  }
  check_links(network, options.is_equilibrium);
}

/// One state of the network under the demand.
class Scenario {
 public:
  Scenario(const Context& context, Device& device, const Network& network,
           std::span<const std::int32_t> failed, const JoinedDemand& demand)
      : context_(context),
        network_(network),
        demand_(demand),
        graph_(device, network, failed),
        stage_(failed.empty() ? "loading links" : "loading the links that remain") {}

  Assignment assign(const LoadOptions& options, const Accounts& surveyed) && {
    result_.accounts = surveyed;
    result_.loads = {demand_.steps(), std::ssize(network_.links), {}};
    result_.loads.values.resize(result_.loads.rows * result_.loads.columns);
    const Arrivals arrivals = options.is_equilibrium ? balance(options) : split();
    settle_accounts(context_, graph_, demand_, arrivals, result_);
    return std::move(result_);
  }

 private:
  Arrivals split() {
    Loader loader(context_, network_, graph_, demand_, demand_.steps());
    for (std::int64_t first = 0; first < demand_.steps(); first += loader.most_steps()) {
      const auto count = std::min<std::int64_t>(loader.most_steps(), demand_.steps() - first);
      const StepRange steps{first, static_cast<int>(count)};
      keep(steps, loader.load(steps, [&](double share) { report(steps, share); }));
    }
    for (std::int64_t step = 0; step < demand_.steps(); ++step) {
      for (const std::int32_t index : graph_.links()) {
        const Link& link = network_.links[index];
        result_.total_cost += result_.loads(step, index) * (link.cost + link.fixed_cost);
      }
    }
    return loader.arrivals();
  }

  Arrivals balance(const LoadOptions& options) {
    Loader loader(context_, network_, graph_, demand_, 1);
    Convergence& convergence = result_.convergence.emplace();
    for (std::int64_t step = 0; step < demand_.steps(); ++step) {
      const Equilibrium found = find_equilibrium(options, network_, graph_, loader, step,
                                                 [&](double share) { report({step, 1}, share); });
      keep({step, 1}, found.loads);
      result_.total_cost += found.total_cost;
      convergence.gap = std::max(convergence.gap, found.convergence.gap);
      convergence.iterations += found.convergence.iterations;
    }
    return loader.arrivals();
  }

  void keep(StepRange steps, const std::vector<double>& loads) {
    const double* load = loads.data();
    for (const std::int32_t link : graph_.links()) {
      for (int step = 0; step < steps.count; ++step) {
        result_.loads(steps.first + step, link) = *load++;
      }
    }
  }

  void report(StepRange steps, double share) const {
    const double done = static_cast<double>(steps.first) + share * steps.count;
    report_progress(context_, stage_, done / static_cast<double>(demand_.steps()));
  }

  const Context& context_;
  const Network& network_;
  const JoinedDemand& demand_;
  DeviceGraph graph_;
  std::string_view stage_;
  Assignment result_;
};

LoadResult load_joined(const Context& context, Device& device, const LoadOptions& options,
                       const Network& network, const JoinedDemand& joined) {
  const Demand& demand = joined.demand();
  const DemandSurvey survey = survey_demand(joined, thread_count(context));
  const auto assign = [&](std::span<const std::int32_t> failed) {
    return Scenario(context, device, network, failed, joined).assign(options, survey.accounts);
  };

  LoadResult result;
  if (!options.failed.empty()) result.before = assign({});
  result.assignment = assign(options.failed);
  for (std::int32_t zone = 0; zone < std::ssize(demand.zones); ++zone) {
    if (joined.node_of(zone) != JoinedDemand::unknown) continue;
    result.unknown_zones.push_back(demand.zones[zone]);
  }
  result.holes = survey.holes;
  result.device = device.name();
  result.warnings = load_warnings(options, network, demand, result);
  return result;
}

}  // namespace

LoadResult link_loads_on(const Context& context, Device& device, const LoadOptions& options,
                         const Network& network, const Demand& demand) {
  check_request(options, network);
  return load_joined(context, device, options, network, {network, demand, thread_count(context)});
}

LoadResult link_loads(const Context& context, const LoadOptions& options, const Network& network,
                      const Demand& demand) {
  check_request(options, network);
  const JoinedDemand joined(network, demand, thread_count(context));
  const auto device =
      open_device(context, gpu_gain(options, network, joined, thread_count(context)));
  return load_joined(context, *device, options, network, joined);
}

DenseMatrix<double> utilisation(const Network& network, const DenseMatrix<double>& loads) {
  if (loads.columns != std::ssize(network.links)) {
    throw Error(ErrorKind::bad_input, fmt::format("there are loads for {} links, but {} links",
                                                  loads.columns, network.links.size()));
  }
  DenseMatrix<double> shares = loads;
  for (std::int64_t step = 0; step < loads.rows; ++step) {
    for (std::int64_t link = 0; link < loads.columns; ++link) {
      const double capacity = network.links[link].capacity.value_or(0);
      shares(step, link) = capacity > 0 ? loads(step, link) / capacity : hole<>;
    }
  }
  return shares;
}

}  // namespace gapless

#pragma once

#include <functional>
#include <vector>

#include "gapless/loads.hpp"
#include "loading/loader.hpp"

namespace gapless {

struct Equilibrium {
  std::vector<double> loads;  ///< For each arc.
  double total_cost = 0;
  Convergence convergence;
};

/// Brings one time step to equilibrium. It changes the costs of `graph`, which is the loader's.
/// `on_progress` is told an estimate of the share that is done.
Equilibrium find_equilibrium(const LoadOptions& options, const Network& network, DeviceGraph& graph,
                             Loader& loader, std::int64_t step,
                             const std::function<void(double)>& on_progress);

}  // namespace gapless

// The bi-conjugate Frank-Wolfe method of Mitradjieva and Lindberg (Transportation Science, 2013).
// Each iteration loads all trips onto the paths that are cheapest now, mixes those loads with the
// last two goals so that the move undoes neither of the last two, and moves as far as it pays.
#include "loading/equilibrium.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gapless {
namespace {

using Loads = std::vector<double>;

struct Price {
  double cost;
  double slope;
};

/// A link's cost as a function of its load.
class Congestion {
 public:
  explicit Congestion(const Link& link) : empty_(link.cost + link.fixed_cost), power_(link.beta) {
    if (!link.capacity || link.cost * link.alpha == 0) return;
    delay_ = link.cost * link.alpha;
    per_capacity_ = 1 / *link.capacity;
  }

  [[nodiscard]] Price at(double load) const {
    if (delay_ == 0) return {empty_, 0};
    const double used = std::max(load, 0.0) * per_capacity_;
    constexpr double usual_power = 4;
    if (power_ == usual_power) {
      const double cubed = delay_ * used * used * used;
      return {empty_ + cubed * used, usual_power * cubed * per_capacity_};
    }
    const double delay = delay_ * std::pow(used, power_);
    return {empty_ + delay, load > 0 ? power_ * delay / load : 0};
  }

 private:
  double empty_;
  double power_;
  double delay_ = 0;  ///< At capacity.
  double per_capacity_ = 0;
};

class FlowDescent {
 public:
  FlowDescent(const Network& network, const std::vector<std::int32_t>& links)
      : loads(links.size()), costs(links.size()), slopes_(links.size()) {
    for (const std::int32_t link : links) curves_.emplace_back(network.links[link]);
    goal_ = older_goal_ = loads;
    reprice();
  }

  void reprice() {
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      const Price price = curves_[arc].at(loads[arc]);
      costs[arc] = price.cost;
      slopes_[arc] = price.slope;
    }
  }

  [[nodiscard]] double cost_of(const Loads& any) const {
    return std::inner_product(costs.begin(), costs.end(), any.begin(), 0.0);
  }

  /// Returns whether a further move could gain anything.
  bool move_towards(const Loads& cheapest) {
    Loads goal = conjugate_goal(cheapest);
    if (!(cost_of(goal) < cost_of(loads))) {
      goal = cheapest;
      goals_known_ = 0;
    }
    older_goal_ = std::exchange(goal_, std::move(goal));
    step_ = best_step();
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      loads[arc] += step_ * (goal_[arc] - loads[arc]);
    }
    reprice();
    const bool is_stuck = step_ == 0 && goals_known_ == 0;
    // At a goal, no direction is left that the next could be conjugate to.
    goals_known_ = step_ == 0 || step_ == 1 ? 0 : std::min(goals_known_ + 1, 2);
    return !is_stuck;
  }

  Loads loads;
  std::vector<double> costs;

 private:
  [[nodiscard]] Loads conjugate_goal(const Loads& cheapest) const {
    if (goals_known_ == 0) return cheapest;
    double last_new = 0;
    double last_last = 0;
    double older_new = 0;
    double older_turn = 0;
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      const double fresh = cheapest[arc] - loads[arc];
      const double last = goal_[arc] - loads[arc];
      const double older = step_ * goal_[arc] + (1 - step_) * older_goal_[arc] - loads[arc];
      last_new += slopes_[arc] * last * fresh;
      last_last += slopes_[arc] * last * last;
      older_new += slopes_[arc] * older * fresh;
      older_turn += slopes_[arc] * older * (older_goal_[arc] - goal_[arc]);
    }
    const auto usable = [](double weight) {
      return std::isfinite(weight) ? std::max(weight, 0.0) : 0.0;
    };
    const double mu = goals_known_ == 2 ? usable(-older_new / older_turn) : 0;
    const double nu = usable(-last_new / last_last + mu * step_ / (1 - step_));
    Loads goal(loads.size());
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      goal[arc] = (cheapest[arc] + nu * goal_[arc] + mu * older_goal_[arc]) / (1 + mu + nu);
    }
    return goal;
  }

  /// What moving on costs after `step` of the way to the goal, and how fast that grows.
  [[nodiscard]] Price price_of_move(double step) const {
    Price sum{0, 0};
    for (std::size_t arc = 0; arc < loads.size(); ++arc) {
      const double move = goal_[arc] - loads[arc];
      const Price price = curves_[arc].at(loads[arc] + step * move);
      sum.cost += price.cost * move;
      sum.slope += price.slope * move * move;
    }
    return sum;
  }

  /// By Newton's method, held within a bracket that is halved where the method strays.
  [[nodiscard]] double best_step() const {
    constexpr int most_tries = 100;
    constexpr double precision = 1e-9;
    if (price_of_move(1).cost <= 0) return 1;
    double low = 0;
    double high = 1;
    double step = 0;
    for (int tries = 0; tries < most_tries; ++tries) {
      const Price price = price_of_move(step);
      (price.cost < 0 ? low : high) = step;
      const double next = step - price.cost / price.slope;
      if (high == 0 || std::abs(next - step) < precision * step) break;
      step = next > low && next < high ? next : (low + high) / 2;
    }
    return step;
  }

  std::vector<Congestion> curves_;
  std::vector<double> slopes_;
  Loads goal_;
  Loads older_goal_;
  int goals_known_ = 0;
  double step_ = 0;
};

}  // namespace

Equilibrium find_equilibrium(const LoadOptions& options, const Network& network, DeviceGraph& graph,
                             Loader& loader, std::int64_t step,
                             const std::function<void(double)>& on_progress) {
  FlowDescent descent(network, graph.links());
  double done = 0;
  const auto cheapest_loads = [&] {
    graph.set_costs(descent.costs);
    return loader.load({step, 1}, [&](double /*share*/) { on_progress(done); });
  };
  descent.loads = cheapest_loads();
  descent.reprice();
  for (int iterations = 1;; ++iterations) {
    const Loads cheapest = cheapest_loads();
    const double total = descent.cost_of(descent.loads);
    const double gap = total > 0 ? std::max(1 - descent.cost_of(cheapest) / total, 0.0) : 0;
    if (gap <= options.gap || iterations >= options.max_iterations ||
        !descent.move_towards(cheapest)) {
      return {std::move(descent.loads), total, {gap, iterations}};
    }
    // The gap falls roughly with the square of the iterations.
    done = std::max(done, std::sqrt(options.gap / gap));
  }
}

}  // namespace gapless

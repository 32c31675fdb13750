#include "loading/joined_demand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

using Places = std::unordered_map<std::string_view, std::int32_t>;

void add_id(Places& places, const std::string& id, const char* kind) {
  if (places.emplace(id, static_cast<std::int32_t>(places.size())).second) return;
  throw Error(ErrorKind::bad_input,
              fmt::format("two {} have the id '{}'; give each its own", kind, id));
}

void check_shape(const Demand& demand) {
  const std::int64_t zones = std::ssize(demand.zones);
  const std::int64_t columns = column_count(demand.table.values);
  if (columns != std::ssize(demand.pairs) && (!demand.pairs.empty() || columns != zones * zones)) {
    throw Error(ErrorKind::bad_input,
                fmt::format("the demand has {} columns, but {} pairs of {} zones", columns,
                            demand.pairs.size(), zones));
  }
  for (const auto [source, target] : demand.pairs) {
    if (std::min(source, target) >= 0 && std::max(source, target) < zones) continue;
    throw Error(ErrorKind::bad_input,
                fmt::format("the demand has a pair of places {} and {}, but only {} zones", source,
                            target, zones));
  }
}

}  // namespace

JoinedDemand::JoinedDemand(const Network& network, const Demand& demand, int threads)
    : demand_(demand), threads_(threads), steps_(row_count(demand.table.values)) {
  check_shape(demand);
  Places nodes(network.nodes.size());
  Places zones(demand.zones.size());
  for (const Node& node : network.nodes) add_id(nodes, node.id, "nodes");
  for (const std::string& zone : demand.zones) {
    add_id(zones, zone, "zones");
    const auto found = nodes.find(zone);
    node_of_.push_back(found == nodes.end() ? unknown : found->second);
  }
  if (!demand.pairs.empty()) {
    sort_pairs();
  } else if (column_count(demand.table.values) > 0) {
    for (std::int32_t zone = 0; zone < std::ssize(node_of_); ++zone) {
      if (node_of_[zone] != unknown) targets_.push_back(zone);
    }
    while (starts_.size() <= targets_.size()) starts_.push_back(starts_.back() + destinations());
  }
  if (const auto* sparse = std::get_if<SparseMatrix>(&demand.table.values)) sort_cells(*sparse);
}

void JoinedDemand::sort_pairs() {
  const std::vector<ZonePair>& pairs = demand_.pairs;
  const auto is_routed = [&](const ZonePair& pair) {
    return pair.source != pair.target && node_of_[pair.source] != unknown &&
           node_of_[pair.target] != unknown;
  };
  std::vector<std::int64_t> places(node_of_.size());
  for (const ZonePair& pair : pairs) places[pair.target] += is_routed(pair) ? 1 : 0;
  for (std::int32_t zone = 0; zone < std::ssize(places); ++zone) {
    if (places[zone] == 0) continue;
    targets_.push_back(zone);
    const std::int64_t start = starts_.back();
    starts_.push_back(start + places[zone]);
    places[zone] = start;
  }
  columns_.resize(starts_.back());
  for (std::int64_t column = 0; column < std::ssize(pairs); ++column) {
    if (is_routed(pairs[column])) columns_[places[pairs[column].target]++] = column;
  }
  parallel_for(threads_, destinations(), [&](std::int64_t destination) {
    const auto first = columns_.begin() + starts_[destination];
    const auto last = columns_.begin() + starts_[destination + 1];
    const auto by_source = [&](std::int64_t left, std::int64_t right) {
      return std::pair(pairs[left].source, left) < std::pair(pairs[right].source, right);
    };
    if (!std::is_sorted(first, last, by_source)) std::sort(first, last, by_source);
  });
}

void JoinedDemand::sort_cells(const SparseMatrix& table) {
  cell_starts_.resize(table.columns + 2);
  for (const std::int32_t column : table.column_indices) ++cell_starts_[column + 2];
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  cells_.resize(table.values.size());
  for (std::int64_t step = 0; step < steps_; ++step) {
    for_known_in_row(table, step, [&](std::int64_t column, double value) {
      cells_[cell_starts_[column + 1]++] = {step, value};
    });
  }
}

template <class Visit>
void JoinedDemand::for_each_pair(std::int32_t first, std::int32_t last, Visit visit) const {
  if (demand_.pairs.empty()) {
    // Along the rows of the matrix, as it lies in memory.
    for (const std::int32_t source : targets_) {
      for (std::int32_t destination = first; destination < last; ++destination) {
        const std::int32_t target = targets_[destination];
        if (source != target) visit(destination, source, source * std::ssize(node_of_) + target);
      }
    }
    return;
  }
  for (std::int32_t destination = first; destination < last; ++destination) {
    for (auto pair = starts_[destination]; pair < starts_[destination + 1]; ++pair) {
      visit(destination, demand_.pairs[columns_[pair]].source, columns_[pair]);
    }
  }
}

template <class T, class Visit>
void JoinedDemand::for_each_amount(const DenseMatrix<T>& table, std::int64_t column,
                                   std::int64_t first, std::int64_t last, Visit visit) const {
  for (std::int64_t step = first; step < last; ++step) {
    if (const double value = table(step, column); value > 0) visit(step, value);
  }
}

template <class Visit>
void JoinedDemand::for_each_amount(const SparseMatrix& /*table*/, std::int64_t column,
                                   std::int64_t first, std::int64_t last, Visit visit) const {
  const Cell* end = cells_.data() + cell_starts_[column + 1];
  const Cell* cell = std::partition_point(cells_.data() + cell_starts_[column], end,
                                          [&](const Cell& held) { return held.step < first; });
  for (; cell < end && cell->step < last; ++cell) {
    if (cell->value > 0) visit(cell->step, cell->value);
  }
}

void JoinedDemand::gather(std::int32_t first, StepRange steps, std::span<Inbound> inbound,
                          const TripRoom& room, std::span<double> totals) const {
  constexpr std::int64_t grain = 16;
  const auto gather_some = [&](const auto& table, std::int32_t begin, std::int32_t end) {
    // Kept here until the end, since the neighbours in `inbound` and `totals` are other threads'.
    std::array<Inbound, grain> lists{};
    std::array<double, grain> sums{};
    for (std::int32_t own = begin; own < end; ++own) {
      lists[own - begin] = {starts_[first + own] - starts_[first], 0,
                            node_of_[targets_[first + own]]};
    }
    for_each_pair(first + begin, first + end, [&](int destination, int zone, std::int64_t column) {
      Inbound& own = lists[destination - first - begin];
      const auto add = [&](std::int64_t step, double value) {
        std::int64_t trip = own.first + own.count - 1;
        if (own.count == 0 || room.origins[trip] != node_of_[zone]) {
          ++own.count;
          room.origins[++trip] = node_of_[zone];
          if (steps.count == 1) {
            room.amounts[trip] = 0;
          } else {
            std::fill_n(room.amounts + trip * steps.count, steps.count, 0.0);
          }
        }
        room.amounts[trip * steps.count + step - steps.first] += value;
        sums[destination - first - begin] += value;
      };
      for_each_amount(table, column, steps.first, steps.first + steps.count, add);
    });
    for (std::int32_t own = begin; own < end; ++own) {
      inbound[own] = lists[own - begin];
      totals[own] += sums[own - begin];
    }
  };
  parallel_ranges(threads_, std::ssize(inbound), grain, [&](std::int64_t begin, std::int64_t end) {
    std::visit(
        [&](const auto& table) {
          gather_some(table, static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end));
        },
        demand_.table.values);
  });
}

std::vector<JoinedDemand::Source> JoinedDemand::sources_of(std::int32_t destination) const {
  std::vector<Source> sources;
  for_each_pair(destination, destination + 1, [&](int, std::int32_t zone, std::int64_t column) {
    const auto add = [&](std::int64_t, double value) {
      if (sources.empty() || sources.back().zone != zone) sources.push_back({zone, 0});
      sources.back().amount += value;
    };
    std::visit([&](const auto& table) { for_each_amount(table, column, 0, steps_, add); },
               demand_.table.values);
  });
  return sources;
}

}  // namespace gapless

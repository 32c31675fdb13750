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

std::int64_t JoinedDemand::most_trips() const {
  std::int64_t most = 1;
  for (std::int32_t index = 0; index < destinations(); ++index) {
    most = std::max(most, starts_[index + 1] - starts_[index]);
  }
  return most;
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
void JoinedDemand::for_each_pair(std::int32_t destination, std::int64_t first, std::int64_t last,
                                 Visit visit) const {
  const std::int64_t start = starts_[destination];
  const std::int64_t zones = std::ssize(node_of_);
  const std::int32_t target = targets_[destination];
  const bool is_listed = !demand_.pairs.empty();
  last = std::min(last, starts_[destination + 1] - start);
  for (std::int64_t pair = first; pair < last; ++pair) {
    const std::int64_t column =
        is_listed ? columns_[start + pair] : targets_[pair] * zones + target;
    const std::int32_t source = is_listed ? demand_.pairs[column].source : targets_[pair];
    if (source != target) visit(source, column);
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

template <bool IsSingle, class Values>
void JoinedDemand::gather_some(const Values& table, std::int32_t first, StepRange steps,
                               std::span<Inbound> inbound, TripRoom room, double* totals) const {
  // Neighbouring destinations tend to have neighbouring columns, so they take turns at short runs.
  constexpr std::int64_t run = 128;
  const int width = IsSingle ? 1 : steps.count;
  std::int64_t most = 0;
  for (int own = 0; own < std::ssize(inbound); ++own) {
    most = std::max(most, starts_[first + own + 1] - starts_[first + own]);
  }
  for (std::int64_t pair = 0; pair < most; pair += run) {
    for (int own = 0; own < std::ssize(inbound); ++own) {
      std::int64_t trip = inbound[own].first + inbound[own].count - 1;
      std::int32_t origin = inbound[own].count > 0 ? room.origins[trip] : unknown;
      double total = 0;
      for_each_pair(first + own, pair, pair + run, [&](std::int32_t zone, std::int64_t column) {
        const auto add = [&](std::int64_t step, double value) {
          if (origin != node_of_[zone]) {
            room.origins[++trip] = origin = node_of_[zone];
            std::fill_n(room.amounts + trip * width, width, 0.0);
          }
          room.amounts[trip * width + step - steps.first] += value;
          total += value;
        };
        for_each_amount(table, column, steps.first, steps.first + width, add);
      });
      inbound[own].count = static_cast<std::int32_t>(trip + 1 - inbound[own].first);
      totals[own] += total;
    }
  }
}

template <class T>
void JoinedDemand::gather_matrix(const T* matrix, std::int32_t first, std::span<Inbound> inbound,
                                 TripRoom room, double* totals) const {
  // Rows lie far apart, so they are taken a few at a time while the next few are on their way.
  constexpr std::int32_t run = 32;
  const std::int64_t zones = std::ssize(node_of_);
  std::array<const T*, run> rows{};
  std::array<std::int32_t, run> origins{};
  for (std::int32_t begin = 0; begin < destinations(); begin += run) {
    const std::int32_t count = std::min(run, destinations() - begin);
    for (int row = 0; row < count; ++row) {
      rows[row] = matrix + targets_[begin + row] * zones;
      origins[row] = node_of_[targets_[begin + row]];
      const T* later = matrix + targets_[std::min(begin + run + row, destinations() - 1)] * zones;
      for (std::size_t own = 0; own < inbound.size(); own += 4) {
        __builtin_prefetch(later + targets_[first + own]);
      }
    }
    for (int own = 0; own < std::ssize(inbound); ++own) {
      const std::int32_t target = targets_[first + own];
      const std::int32_t destination = inbound[own].destination;
      std::int64_t trip = inbound[own].first + inbound[own].count;
      double total = 0;
      for (int row = 0; row < count; ++row) {
        const double value = rows[row][target];
        if (!(value > 0) || origins[row] == destination) continue;
        room.origins[trip] = origins[row];
        room.amounts[trip++] = value;
        total += value;
      }
      inbound[own].count = static_cast<std::int32_t>(trip - inbound[own].first);
      totals[own] += total;
    }
  }
}

void JoinedDemand::gather(std::int32_t first, StepRange steps, std::span<Inbound> inbound,
                          const TripRoom& room, std::span<double> totals) const {
  for (std::int32_t own = 0; own < std::ssize(inbound); ++own) {
    inbound[own] = {starts_[first + own] - starts_[first], 0, node_of_[targets_[first + own]]};
  }
  const auto gather_from = [&]<class Values>(const Values& table) {
    if (steps.count > 1)
      return gather_some<false>(table, first, steps, inbound, room, totals.data());
    if constexpr (!std::is_same_v<Values, SparseMatrix>) {
      const auto* row = table.values.data() + steps.first * table.columns;
      if (demand_.pairs.empty()) return gather_matrix(row, first, inbound, room, totals.data());
    }
    gather_some<true>(table, first, steps, inbound, room, totals.data());
  };
  std::visit(gather_from, demand_.table.values);
}

std::vector<JoinedDemand::Source> JoinedDemand::sources_of(std::int32_t destination) const {
  std::vector<Source> sources;
  for_each_pair(destination, 0, starts_.back(), [&](std::int32_t zone, std::int64_t column) {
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

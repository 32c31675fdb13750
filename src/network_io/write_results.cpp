// Links, trips, loads and routes as CSV.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "gapless/network_files.hpp"
#include "io/batches.hpp"
#include "io/labelled_output.hpp"
#include "io/named_csv.hpp"

namespace gapless {
namespace {

/// Calls `print(number, text)` for each of `count` lines, which may leave one out.
void write_lines(const Context& context, const std::string& path, Outputs& outputs,
                 const std::string& header, std::int64_t count,
                 const std::function<void(std::int64_t, std::string&)>& print) {
  Output& output = open_labelled_output(outputs, path);
  output.write(header + "\n");
  write_pieces(context, output, count, lines_per_piece,
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 for (std::int64_t line = begin; line < end; ++line) {
                   const std::size_t before = text.size();
                   print(line, text);
                   if (text.size() > before) text.back() = '\n';
                 }
               });
}

// Each field ends in a comma, and the last of those becomes the line's end.

std::string field(std::string_view id) {
  std::string text;
  append_id(text, id);
  return text + ',';
}

/// Twelve digits leave out the noise of long sums.
void add_number(std::string& text, double value) {
  std::array<char, 32> digits{};
  if (!std::isnan(value)) {
    const int precision = value == std::trunc(value) ? 16 : 12;
    text.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), value,
                                              std::chars_format::general, precision)
                                    .ptr);
  }
  text += ',';
}

std::vector<std::string> link_fields(const Network& network) {
  std::vector<std::string> fields;
  fields.reserve(network.links.size());
  for (const Link& link : network.links) {
    fields.push_back(field(network.nodes[link.source].id) + field(network.nodes[link.target].id));
  }
  return fields;
}

std::string pair_fields(const std::vector<std::string>& zones, ZonePair pair) {
  return field(zones[pair.source]) + field(zones[pair.target]);
}

bool has_capacities(const Network& network) {
  return std::ranges::any_of(network.links,
                             [](const Link& link) { return link.capacity.has_value(); });
}

}  // namespace

void write_links(const Context& context, const Network& network, const std::string& path,
                 Outputs& outputs) {
  const std::vector<std::string> ends = link_fields(network);
  const bool with_capacity = has_capacities(network);
  write_lines(context, path, outputs,
              with_capacity ? "source,target,cost,capacity" : "source,target,cost",
              std::ssize(ends), [&](std::int64_t at, std::string& text) {
                const Link& link = network.links[at];
                add_number(text += ends[at], link.cost + link.fixed_cost);
                if (with_capacity) add_number(text, link.capacity.value_or(hole<>));
              });
}

void write_trips(const Context& context, const Trips& trips, const TimeSpelling& spelling,
                 const std::string& path, Outputs& outputs) {
  write_lines(context, path, outputs, "time,source,target,value,end", std::ssize(trips.list),
              [&](std::int64_t at, std::string& text) {
                const Trip& trip = trips.list[at];
                text += field(spelling(trip.time)) + pair_fields(trips.zones, trip.zones);
                add_number(text, trip.value);
                text += field(std::isnan(trip.end) ? "" : spelling(trip.end));
              });
}

void write_loads(const Context& context, const Network& network, const Demand& demand,
                 const LoadResult& result, const std::string& path, Outputs& outputs) {
  const DenseMatrix<double>& loads = result.assignment.loads;
  const std::vector<std::string> ends = link_fields(network);
  const bool with_capacity = has_capacities(network);
  const bool with_time = !demand.table.row_labels.empty() || loads.rows > 1;
  std::vector<std::string> times(loads.rows);
  for (std::int64_t row = 0; with_time && row < loads.rows; ++row) {
    const std::vector<std::string>& labels = demand.table.row_labels;
    times[row] = field(labels.empty() ? std::to_string(row) : labels[row]);
  }
  const std::string header = std::string(with_time ? "time," : "") + "source,target,load" +
                             (with_capacity ? ",utilisation" : "") +
                             (result.before ? ",before,change" : "");
  const auto print = [&](std::int64_t cell, std::string& text) {
    const std::int64_t link = cell % loads.columns;
    const double load = loads.values[cell];
    add_number(text.append(times[cell / loads.columns]).append(ends[link]), load);
    if (with_capacity) add_number(text, load / network.links[link].capacity.value_or(hole<>));
    if (!result.before) return;
    const double before = result.before->loads.values[cell];
    add_number(text, before);
    add_number(text, std::abs(load - before) > 1e-12 * before ? load - before : 0);
  };
  write_lines(context, path, outputs, header, std::ssize(loads.values), print);
}

void write_route(const Context& context, const Network& network, const RouteOptions& options,
                 const RouteResult& result, const TimeSpelling& spelling, const RoutePaths& paths,
                 Outputs& outputs) {
  std::vector<std::string> times;
  for (std::int32_t slot = 0; slot <= options.horizon; ++slot) {
    times.push_back(field(spelling(options.start + slot * options.slot)));
  }
  if (!paths.route.empty()) {
    write_lines(context, paths.route, outputs, "time,node,weight", std::ssize(result.stops),
                [&](std::int64_t at, std::string& text) {
                  const RouteStop& stop = result.stops[at];
                  text += times[stop.slot] + field(network.nodes[stop.node].id);
                  add_number(text, stop.weight);
                });
  }
  if (!paths.importance.empty()) {
    const DenseMatrix<double>& weights = result.importance;
    const std::vector<std::string> ends = link_fields(network);
    write_lines(context, paths.importance, outputs, "time,source,target,weight",
                std::ssize(weights.values), [&](std::int64_t cell, std::string& text) {
                  if (weights.values[cell] == 0) return;
                  text.append(times[cell / weights.columns]).append(ends[cell % weights.columns]);
                  add_number(text, weights.values[cell]);
                });
  }
  if (!paths.demand.empty()) {
    const Demand& demand = result.demand;
    const auto& cells = std::get<SparseMatrix>(demand.table.values);
    write_lines(context, paths.demand, outputs, "time,source,target,value",
                std::ssize(cells.values), [&](std::int64_t entry, std::string& text) {
                  const auto next_row = std::ranges::upper_bound(cells.row_starts, entry);
                  text += times[next_row - cells.row_starts.begin() - 1];
                  text += pair_fields(demand.zones, demand.pairs[cells.column_indices[entry]]);
                  add_number(text, cells.values[entry]);
                });
  }
}

}  // namespace gapless

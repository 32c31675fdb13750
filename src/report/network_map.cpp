#include "report/network_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/layout.hpp"
#include "report/page.hpp"

namespace gapless::report {
namespace {

constexpr std::size_t most_links = 30000;

std::string short_id(const std::string& id) {
  const std::vector<std::string> labels = {id};
  return Naming{labels}(0);
}

/// The links that are drawn, in rising order.
std::vector<std::int32_t> drawn_links(const Network& network, const NetworkMap& map) {
  std::vector<double> claims(network.links.size(), 1);
  for (const NetworkView& view : map.views) {
    for (const LinkLayer& layer : view.layers) {
      const double widest = layer.values.empty() ? 0 : std::ranges::max(layer.values);
      for (std::size_t at = 0; at < layer.links.size(); ++at) {
        double& claim = claims[layer.links[at]];
        claim = std::max(claim, 2 + (widest > 0 ? layer.values[at] / widest : 1));
      }
    }
  }
  std::vector<std::int32_t> links = largest(claims, most_links);
  std::ranges::sort(links);
  return links;
}

std::string json_of_layer(const LinkLayer& layer, const std::vector<std::int32_t>& drawn) {
  std::vector<double> places;
  std::vector<double> values;
  for (std::size_t at = 0; at < layer.links.size(); ++at) {
    const auto found = std::ranges::equal_range(drawn, layer.links[at]);
    if (found.empty()) continue;
    places.push_back(static_cast<double>(found.begin() - drawn.begin()));
    if (!layer.values.empty()) values.push_back(layer.values[at]);
  }
  return json_object({{"name", json_text(layer.name)},
                      {"tone", json_of(layer.tone)},
                      {"shape", json_text(layer.values.empty() ? "dashed" : "line")},
                      {"links", json_array(places, json_number)},
                      {"values", json_rounded(values)}});
}

Html draw(const Network& network, const std::vector<Position>& places, const NetworkMap& map) {
  const std::vector<std::int32_t> links = drawn_links(network, map);
  // The page numbers only the nodes that it mentions.
  std::map<std::int32_t, std::size_t> numbers;
  std::vector<std::int32_t> nodes;
  const auto number_of = [&](std::int32_t node) {
    const auto [found, is_new] = numbers.try_emplace(node, nodes.size());
    if (is_new) nodes.push_back(node);
    return std::to_string(found->second);
  };
  const auto ends = [&](std::int32_t Link::* end) {
    return json_array(links,
                      [&](std::int32_t link) { return number_of(network.links[link].*end); });
  };
  const auto coordinates = [&](double Position::* axis) {
    return json_array(nodes, [&](auto node) { return fmt::format("{:.5f}", places[node].*axis); });
  };
  const auto json_of_mark = [&](const NodeMark& mark) {
    return json_object({{"node", number_of(mark.node)}, {"text", json_text(mark.text)}});
  };
  const auto json_of_view = [&](const NetworkView& view) {
    const auto layer = [&](const LinkLayer& each) { return json_of_layer(each, links); };
    return json_object({{"name", json_text(view.name)},
                        {"note", json_text(view.note)},
                        {"layers", json_array(view.layers, layer)}});
  };
  const auto name_of = [&](auto node) { return json_text(short_id(network.nodes[node].id)); };
  // A braced list is made in order, so all nodes are numbered before they are listed.
  return chart_element("network-map", json_object({{"name", json_text(map.name)},
                                                   {"sources", ends(&Link::source)},
                                                   {"targets", ends(&Link::target)},
                                                   {"marks", json_array(map.marks, json_of_mark)},
                                                   {"focus", json_array(map.focus, number_of)},
                                                   {"views", json_array(map.views, json_of_view)},
                                                   {"names", json_array(nodes, name_of)},
                                                   {"xs", coordinates(&Position::x)},
                                                   {"ys", coordinates(&Position::y)}}));
}

}  // namespace

Html network_section(const Context& context, const Network& network, const NetworkMap& map,
                     std::string_view heading, const std::string& lead) {
  std::string text = lead + " Each direction lies on its right. Zoom in, and drag to move.";
  if (!has_positions(network)) text += " For true positions, give --nodes.";
  if (network.links.size() > most_links) {
    text += " Only the " + words::grouped(most_links) + " widest links are drawn.";
  }
  return section(heading, text, draw(network, lay_out(context, network), map));
}

std::string pair_name(const std::string& source, const std::string& target) {
  return short_id(source) + " \u2192 " + short_id(target);
}

std::string link_name(const Network& network, std::int32_t link) {
  const Link& ends = network.links[link];
  return pair_name(network.nodes[ends.source].id, network.nodes[ends.target].id);
}

std::string network_size(const Network& network) {
  return words::counted(std::ssize(network.nodes), "node") + ", " +
         words::counted(std::ssize(network.links), "link");
}

std::vector<std::int32_t> largest(std::span<const double> values, std::size_t most) {
  std::vector<std::int32_t> places;
  for (std::int32_t place = 0; place < std::ssize(values); ++place) {
    if (values[place] > 0) places.push_back(place);
  }
  std::ranges::stable_sort(places, std::greater(), [&](std::int32_t at) { return values[at]; });
  places.resize(std::min(most, places.size()));
  return places;
}

}  // namespace gapless::report

// The picture of a network, and what the pages of loads and of routes share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/network.hpp"
#include "report/chart_data.hpp"

namespace gapless::report {

/// Links in one colour.
struct LinkLayer {
  std::string name;
  Tone tone = Tone::known;
  std::vector<std::int32_t> links;
  std::vector<double> values;  ///< They set the widths. Without them, the links are dashed.

  void add(std::int32_t link, double value) {
    links.push_back(link);
    values.push_back(value);
  }
};

struct NetworkView {
  std::string name;
  std::string note;
  std::vector<LinkLayer> layers;  ///< Later ones lie on top.
};

struct NodeMark {
  std::int32_t node = 0;
  std::string text;
};

struct NetworkMap {
  std::string name;  ///< For screen readers.
  std::vector<NetworkView> views;
  std::vector<NodeMark> marks;
  std::vector<std::int32_t> focus;  ///< The nodes that are in sight at first; all, if it is empty.
};

/// A section whose lead goes on to say how the picture is to be read. Of a vast network it draws
/// the links that are widest in some layer.
Html network_section(const Context& context, const Network& network, const NetworkMap& map,
                     std::string_view heading, const std::string& lead);

/// Such as "A → B", cut short if it is long.
std::string pair_name(const std::string& source, const std::string& target);
std::string link_name(const Network& network, std::int32_t link);
/// Such as "12 nodes, 30 links".
std::string network_size(const Network& network);

/// The places of the `most` largest values above 0, the largest first.
std::vector<std::int32_t> largest(std::span<const double> values, std::size_t most);

}  // namespace gapless::report

// The files of Transportation Networks for Research: tags in angle brackets, comments after a
// tilde, and then links, nodes, or the trips of each origin.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/progress.hpp"
#include "io/csv_syntax.hpp"
#include "io/limits.hpp"
#include "network_io/demand_lines.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

using Words = std::vector<std::string_view>;

std::string_view from_first_word(std::string_view text) {
  return trim(text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text = trim(text.substr(line.size()));
  return line;
}

Words words_of(std::string_view line) {
  constexpr std::string_view gaps = " \t;:";
  Words words;
  line = line.substr(0, line.find('~'));
  for (std::size_t at = line.find_first_not_of(gaps);
       at != std::string_view::npos && words.size() <= most_fields_in_line;) {
    const std::size_t end = line.find_first_of(gaps, at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(gaps, end);
  }
  return words;
}

class TntpFile {
 public:
  explicit TntpFile(const Input& input) : input_(input), body_(from_first_word(input.bytes())) {
    while (body_.starts_with('<') || body_.starts_with('~')) {
      const std::string_view line = take_line(body_);
      const std::size_t end = line.find('>');
      if (line.starts_with('~') || end == std::string_view::npos) continue;
      const Words value = words_of(line.substr(end + 1));
      if (!value.empty()) tags_[lower_case(line.substr(1, end - 1))] = value.front();
    }
  }

  [[nodiscard]] std::optional<double> tag(const std::string& name) const {
    const auto found = tags_.find(name);
    return found == tags_.end() ? std::nullopt : std::optional(number(found->second));
  }

  void for_each_line(const Context& context, const std::function<void(const Words&)>& visit) const {
    std::string_view rest = body_;
    for (std::int64_t lines = 1; !rest.empty(); ++lines) {
      const std::string_view line = take_line(rest);
      check_line_length(input_, line);
      const Words words = words_of(line);
      if (words.size() > most_fields_in_line) reject_many_fields(input_, line);
      if (!words.empty()) visit(words);
      if (lines % 16384 == 0) check_stop(context);
    }
  }

  [[nodiscard]] double number(std::string_view word) const {
    const auto value = parse_number(word);
    if (value && std::isfinite(*value)) return *value;
    input_.reject(word.data(), excerpt(word) + " is not a finite number; correct it");
  }

  [[nodiscard]] std::int64_t node(std::string_view word) const {
    if (const auto value = parse_integer(word)) return *value;
    input_.reject(word.data(), excerpt(word) + " is not the number of a node; correct it");
  }

 private:
  const Input& input_;
  std::string_view body_;
  std::map<std::string, std::string_view> tags_;
};

/// Those that links touch, and all zones, in rising order.
std::vector<std::int64_t> node_numbers(const Context& context, const Input& input,
                                       const TntpFile& file) {
  std::vector<std::int64_t> numbers;
  file.for_each_line(context, [&](const Words& words) {
    if (lower_case(words[0]) == "origin")
      input.reject("holds trips, not links; name the _net file");
    if (words.size() < 5) {
      input.reject(words[0].data(),
                   "a link needs its two nodes, capacity, length and free-flow time; complete it");
    }
    numbers.insert(numbers.end(), {file.node(words[0]), file.node(words[1])});
  });
  const double zones = file.tag("number of zones").value_or(0);
  if (zones > static_cast<double>(input.bytes().size())) {
    input.reject("has far more zones than links; correct <NUMBER OF ZONES>");
  }
  for (std::int64_t zone = 1; static_cast<double>(zone) <= zones; ++zone) numbers.push_back(zone);
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

}  // namespace

bool looks_like_tntp(std::string_view text) {
  text = from_first_word(text);
  while (text.starts_with('~')) take_line(text);
  const std::string start = lower_case(text.substr(0, 7));
  return is_one_of(start, {"<number", "<first ", "<total ", "<end of", "<origin"});
}

NetworkFile read_tntp_network(const Context& context, const Input& input,
                              const NetworkReadOptions& options) {
  enum Column : std::uint8_t { tail, head, capacity, length, time, b, power, speed, toll };
  const TntpFile file(input);
  const std::vector<std::int64_t> numbers = node_numbers(context, input, file);
  const double first_through = file.tag("first thru node").value_or(0);
  Network network;
  for (const std::int64_t number : numbers) {
    network.nodes.push_back({std::to_string(number), static_cast<double>(number) >= first_through});
  }
  file.for_each_line(context, [&](const Words& words) {
    const auto node = [&](Column column) {
      const auto found = std::ranges::lower_bound(numbers, file.node(words[column]));
      return static_cast<std::int32_t>(found - numbers.begin());
    };
    const auto number = [&](Column column, double usual = 0) {
      return column < words.size() ? file.number(words[column]) : usual;
    };
    add_link(input, words[0].data(),
             {node(tail), node(head), number(time), number(capacity), number(b, Link().alpha),
              number(power, Link().beta),
              options.toll_weight * number(toll) + options.distance_weight * number(length)},
             network);
  });
  const auto links = static_cast<double>(network.links.size());
  if (const double promised = file.tag("number of links").value_or(links); promised != links) {
    input.reject(
        fmt::format("has {} links, and <NUMBER OF LINKS> says {}; correct that, unless "
                    "the file is cut short",
                    links, promised));
  }
  return {std::move(network), "TNTP"};
}

DemandFile read_tntp_demand(const Context& context, const Input& input,
                            std::optional<Duplicates> duplicates) {
  const TntpFile file(input);
  DemandLines lines(input);
  const auto zone = [&](std::string_view word) {
    return lines.zone(std::to_string(file.node(word)), word.data());
  };
  std::optional<std::int32_t> origin;
  double total = 0;
  file.for_each_line(context, [&](const Words& words) {
    for (std::size_t at = 0; at < words.size(); at += 2) {
      const bool is_origin = lower_case(words[at]) == "origin";
      if (at + 1 == words.size() || (!is_origin && !origin)) {
        input.reject(words[at].data(),
                     "trips are written as \"Origin 1\", and then \"2 : 100;\" for each target; is "
                     "this a file of trips?");
      }
      if (is_origin) {
        origin = zone(words[at + 1]);
      } else {
        const double value = file.number(words[at + 1]);
        lines.add(0, {origin.value_or(0), zone(words[at])}, value, words[at].data());
        total += value;
      }
    }
  });
  DemandFile demand = lines.finish(duplicates);
  demand.format = "TNTP";
  if (const double told = file.tag("total od flow").value_or(total);
      std::abs(told - total) > 1e-4 * total) {
    demand.warnings.push_back(
        fmt::format("{}: the trips add up to {:.10g}, and <TOTAL OD FLOW> says {:.10g}; is the "
                    "file cut short?",
                    input.name(), total, told));
  }
  return demand;
}

std::optional<std::vector<Node>> read_tntp_nodes(const Context& context, const Input& input) {
  std::string_view text = from_first_word(input.bytes());
  const std::string header = lower_case(trim(take_line(text)));
  if (!header.ends_with(';') || words_of(header) != Words{"node", "x", "y"}) return std::nullopt;
  const TntpFile file(input);
  std::vector<Node> nodes;
  file.for_each_line(context, [&](const Words& words) {
    if (words[0].data() < text.data()) return;
    if (words.size() < 3) input.reject(words[0].data(), "a node needs its number, x and y");
    nodes.push_back({.id = std::to_string(file.node(words[0])),
                     .position = Position{file.number(words[1]), file.number(words[2])}});
  });
  return nodes;
}

}  // namespace gapless

#include "report/chart_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "gapless/words.hpp"

namespace gapless::report {
namespace {

/// Values that lie close together, far from zero, need more digits to be told apart.
int digits_for(std::span<const double> values) {
  constexpr int fewest = 4;
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  const double size_over_range = std::max(std::abs(low), std::abs(high)) / (high - low);
  if (!std::isfinite(size_over_range)) return std::numeric_limits<double>::digits10;
  return fewest + static_cast<int>(std::clamp(std::round(std::log10(size_over_range)), 0.0, 11.0));
}

}  // namespace

std::string json_of(Tone tone) {
  constexpr std::array names = {"known", "filled", "guide"};
  return json_text(names.at(static_cast<std::size_t>(tone)));
}

std::string json_of(const ChartAxis& axis) {
  constexpr std::array scales = {"number", "percent", "clock", "label"};
  return json_object({{"title", json_text(axis.title)},
                      {"scale", json_text(scales.at(static_cast<std::size_t>(axis.scale)))},
                      {"positions", json_array(axis.positions, json_number)},
                      {"labels", json_array(axis.labels, json_text)},
                      {"lastLabels", json_array(axis.last_labels, json_text)}});
}

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char letter : words::printable(text)) {
    if (letter == '<') {
      json += "\\u003c";
    } else {
      json.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
    }
  }
  return json + '"';
}

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

std::string json_rounded(std::span<const double> values) {
  const int digits = digits_for(values);
  return json_array(values, [digits](double value) {
    // Whole numbers are shorter than their rounded spelling, and are often counts.
    const bool is_count = value == std::trunc(value) && std::abs(value) < 1e9;
    if (is_count || !std::isfinite(value)) return json_number(value);
    return fmt::format("{:.{}g}", value, digits);
  });
}

std::string json_object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string json = "{";
  for (const auto& [name, value] : members) {
    json += fmt::format("{}\"{}\":{}", json.size() > 1 ? "," : "", name, value);
  }
  return json + "}";
}

Html chart_element(std::string_view kind, const std::string& json) {
  return element(fmt::format(R"(figure data-chart="{}")", kind),
                 element(R"(script type="application/json")", Html::trusted(json)) +
                     element("noscript", "This picture needs JavaScript."));
}

}  // namespace gapless::report

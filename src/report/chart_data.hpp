// The JSON that a page's script draws a chart from.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/html.hpp"

namespace gapless::report {

/// The colours of a page, each with one meaning.
enum class Tone { known, filled, guide };

enum class AxisScale {
  number,
  percent,  ///< Of shares from 0 to 1.
  clock,    ///< Of seconds since 1970.
  label,    ///< The ticks are labels, and positions only count them.
};

struct ChartAxis {
  std::string title;
  AxisScale scale = AxisScale::number;
  std::vector<double> positions;         ///< Rising. None on an axis of values.
  std::vector<std::string> labels;       ///< One for each position, or none.
  std::vector<std::string> last_labels;  ///< Where a position stands for a range: its other end.
};

std::string json_of(Tone tone);
std::string json_of(const ChartAxis& axis);
/// Holds no "<", so it cannot end the script element around it.
std::string json_text(std::string_view text);
/// Exact; null if it is not finite.
std::string json_number(double value);
/// Rounded to what a chart of them all, and its readout, can show.
std::string json_rounded(std::span<const double> values);
std::string json_object(std::initializer_list<std::pair<std::string_view, std::string>> members);

template <class Items, class Spell>
std::string json_array(const Items& items, const Spell& spell) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(spell(item));
  return json + "]";
}

/// A place for the chart that the page's script draws from `json`. `kind` names the drawing.
Html chart_element(std::string_view kind, const std::string& json);

}  // namespace gapless::report

#include "report/bins.hpp"

#include <algorithm>
#include <utility>

namespace gapless::report {

std::string Naming::operator()(std::int64_t index) const {
  if (labels.empty()) return std::to_string(index + first_number);
  constexpr std::size_t longest = 64;
  const std::string& label = labels[index];
  if (label.size() <= longest) return label;
  const auto continues_character = [&](std::size_t at) { return (label[at] & 0xc0) == 0x80; };
  std::size_t cut = longest;
  while (cut > longest - 3 && continues_character(cut)) --cut;
  return label.substr(0, cut) + "...";
}

Bins::Bins(std::int64_t items, std::int64_t most_bins)
    : items_(items), length_(std::max<std::int64_t>(0, items - 1) / most_bins + 1) {}

std::int64_t Bins::count() const {
  return items_ / length_ + (items_ % length_ != 0);
}

std::int64_t Bins::end(std::int64_t bin) const {
  return std::min(items_, begin(bin + 1));
}

ChartAxis Bins::axis(std::string title, const Naming& naming) const {
  ChartAxis axis{std::move(title), AxisScale::label};
  for (std::int64_t bin = 0; bin < count(); ++bin) {
    axis.positions.push_back(static_cast<double>(bin));
    axis.labels.push_back(naming(begin(bin)));
    if (length_ > 1) axis.last_labels.push_back(naming(end(bin) - 1));
  }
  return axis;
}

ChartAxis Bins::time_axis(const TimeAxis& time, const Naming& naming) const {
  ChartAxis along = axis(time.is_clock ? "" : "step", naming);
  along.scale = time.is_clock ? AxisScale::clock : AxisScale::number;
  for (std::int64_t bin = 0; bin < count(); ++bin) along.positions[bin] = time.times[begin(bin)];
  if (naming.labels.empty()) along.labels = along.last_labels = {};
  return along;
}

}  // namespace gapless::report

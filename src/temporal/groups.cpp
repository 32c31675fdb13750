// Each series is hashed down to a short sketch that keeps its correlations with the others. The
// series are then halved again and again along the direction in which their sketches differ most.
#include "temporal/groups.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/random.hpp"

namespace gapless::temporal {
namespace {

constexpr std::uint64_t sketch_stream = 0x67726f7570;
constexpr int sketch_size = 256;
using Sketch = std::array<float, sketch_size>;

struct Outline {
  double count = 0;
  double sizes = 0;
  double roots = 0;
  Sketch sketch{};

  [[nodiscard]] double mean_size() const { return sizes / count; }
};

/// Large series count for more, as they do in the table's error. But a few giants may not drown
/// the rest, and no series is given up.
class Standing {
 public:
  explicit Standing(std::vector<double> sizes) {
    std::ranges::sort(sizes);
    const double large = sizes[(sizes.size() - 1) * 9 / 10];
    ceiling_ = large > 0 ? 6 * large : sizes.back();
    for (const double size : sizes) usual_ += std::min(size, ceiling_) / sizes.size();
  }

  [[nodiscard]] Habit unit_and_weight(double size) const {
    constexpr double least = 0.1;
    if (size == 0) return {1, least};
    const double unit = std::exp2(std::clamp(std::ilogb(size), -120, 120));
    const double standing = std::max(least, std::min(size, ceiling_) / usual_);
    return {static_cast<float>(unit), static_cast<float>(standing * unit / size)};
  }

 private:
  double ceiling_;
  double usual_ = 0;
};

float dot(const Sketch& left, const Sketch& right) {
  return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0F);
}

void normalise(Sketch& sketch) {
  const float length = std::sqrt(dot(sketch, sketch));
  for (float& value : sketch) value = length > 0 ? value / length : 0;
}

std::vector<Outline> outline(const Context& context, const DenseMatrix<float>& grid) {
  const Random random(context.seed, sketch_stream);
  std::vector<Outline> outlines(grid.columns);
  parallel_ranges(thread_count(context), grid.columns, 32, [&](auto begin, auto end) {
    const auto for_known = [&](auto visit) {
      for (std::int64_t step = 0; step < grid.rows; ++step) {
        const std::uint64_t hash = random.bits(step);
        for (auto series = begin; series < end; ++series) {
          if (!std::isnan(grid(step, series))) visit(outlines[series], grid(step, series), hash);
        }
      }
    };
    for_known([](Outline& of, float value, std::uint64_t) {
      of.count += 1;
      of.sizes += std::abs(value);
      of.roots += raised(value, Power::half);
    });
    if (grid.columns <= largest_group) return;
    for_known([](Outline& of, float value, std::uint64_t hash) {
      const double departure = raised(value, Power::half) - of.roots / of.count;
      of.sketch[hash % sketch_size] += static_cast<float>(hash >> 63 == 0 ? departure : -departure);
    });
    for (auto series = begin; series < end; ++series) normalise(outlines[series].sketch);
  });
  return outlines;
}

void sort_along_main_direction(const std::vector<Outline>& outlines,
                               std::span<std::int64_t> members) {
  constexpr int iterations = 12;
  Sketch centre{};
  for (const std::int64_t member : members) {
    for (int place = 0; place < sketch_size; ++place)
      centre[place] += outlines[member].sketch[place] / members.size();
  }
  Sketch direction;
  direction.fill(1);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    Sketch next{};
    const float of_centre = dot(centre, direction);
    for (const std::int64_t member : members) {
      const float along = dot(outlines[member].sketch, direction) - of_centre;
      for (int place = 0; place < sketch_size; ++place)
        next[place] += along * outlines[member].sketch[place];
    }
    normalise(direction = next);
  }
  std::vector<std::pair<float, std::int64_t>> places;
  for (const std::int64_t member : members)
    places.emplace_back(dot(outlines[member].sketch, direction), member);
  std::ranges::sort(places);
  std::ranges::transform(places, members.begin(), [](const auto& place) { return place.second; });
}

void split(const std::vector<Outline>& outlines, std::span<std::int64_t> members,
           std::vector<Group>& groups) {
  const std::int64_t count = ceil_div(std::ssize(members), largest_group);
  if (count == 1) {
    std::ranges::sort(members);
    groups.push_back({{members.begin(), members.end()}});
    return;
  }
  sort_along_main_direction(outlines, members);
  const std::int64_t first_part =
      round_up(ceil_div(std::ssize(members) * (count / 2), count), hartley_unit);
  split(outlines, members.first(first_part), groups);
  split(outlines, members.subspan(first_part), groups);
}

}  // namespace

std::vector<Group> form_groups(const Context& context, const DenseMatrix<float>& grid) {
  const std::vector<Outline> outlines = outline(context, grid);
  std::vector<std::int64_t> members;
  std::vector<double> sizes;
  for (std::int64_t series = 0; series < grid.columns; ++series) {
    if (outlines[series].count == 0) continue;
    members.push_back(series);
    sizes.push_back(outlines[series].mean_size());
  }
  std::vector<Group> groups;
  if (members.empty()) return groups;
  split(outlines, members, groups);
  const Standing standing(std::move(sizes));
  for (Group& group : groups) {
    for (const std::int64_t member : group.members) {
      group.habits.of_series.push_back(standing.unit_and_weight(outlines[member].mean_size()));
    }
  }
  return groups;
}

}  // namespace gapless::temporal

#include "anomalies/runs.hpp"

#include <algorithm>
#include <cmath>

namespace gapless::anomalies {
namespace {

constexpr double least_surprise = 2;
constexpr double longest_hole = 36;
constexpr double longest_counted = 12;

/// Measurements have heavy tails: far out, twice the distance is not twice the news.
double tempered(double surprise) {
  constexpr double knee = 6;
  return std::min(surprise, std::sqrt(knee * surprise));
}

/// A series as seen from one side, so that its run is a rise.
struct Side {
  std::span<const double> surprises;
  double sign;

  double operator[](std::int64_t at) const {
    return at >= 0 && at < std::ssize(surprises) ? sign * surprises[at] : 0;
  }
  [[nodiscard]] double mean(const Run& run) const {
    double sum = 0;
    for (std::int64_t at = run.first; at <= run.last; ++at) sum += (*this)[at];
    return sum / static_cast<double>(run.last - run.first + 1);
  }
};

/// The end at which the run has gained most, so that it carries on over a short dip.
std::int64_t end_of_run(const Side& side, std::span<const double> ticks, std::int64_t first) {
  const auto gain = [&](std::int64_t at) {
    return std::min(side[at], 2 * least_surprise) - least_surprise;
  };
  std::int64_t last = first;
  double sum = gain(first);
  double best = sum;
  for (std::int64_t at = first + 1; at < std::ssize(ticks); ++at) {
    sum += gain(at);
    if (ticks[at] - ticks[at - 1] > longest_hole || sum <= 0 || sum < best - 2.5 * least_surprise)
      break;
    if (sum <= best) continue;
    best = sum;
    last = at;
  }
  return last;
}

// The mean surprise times the root of the length is the usual score of a shift among independent
// samples. Measurements wander, though, and a slow swell is far more common than a sudden change
// of the same size. So the height counts only as far as it is gained and lost at once.
double score_of(const Side& side, std::span<const double> ticks, const Run& run, double news) {
  const double height = side.mean(run);
  const double edge =
      std::min(side[run.first] - side[run.first - 1], side[run.last] - side[run.last + 1]);
  const auto samples = static_cast<double>(run.last - run.first + 1);
  const double steps = std::min(ticks[run.last] - ticks[run.first] + 1, 2 * samples);
  // Noise that lingers makes long low runs by chance, but none with such steep edges.
  const double worth = std::lerp(news, 1, std::clamp((edge - least_surprise) / 3, 0.0, 1.0));
  const double length = std::min(1 + worth * (steps - 1), longest_counted);
  return tempered(std::clamp(edge, height / 4, height)) * std::sqrt(length);
}

/// The part around the peak that is over half as high, which a long low run must not dilute.
Run crest_of(const Side& side, const Run& run) {
  Run crest{run.peak, run.peak, run.peak};
  while (crest.first > run.first && 2 * side[crest.first - 1] > side[run.peak]) --crest.first;
  while (crest.last < run.last && 2 * side[crest.last + 1] > side[run.peak]) ++crest.last;
  return crest;
}

}  // namespace

std::vector<Run> runs_of(std::span<const double> surprises, std::span<const double> ticks,
                         double memory) {
  // How much of a fresh sample each further one is worth.
  const double news = std::max((1 - memory) / (1 + memory), 0.25);
  std::vector<Run> runs;
  for (std::int64_t at = 0; at < std::ssize(surprises); ++at) {
    if (std::abs(surprises[at]) <= least_surprise) continue;
    Run run{at, at, at, tempered(std::abs(surprises[at]))};
    if (!ticks.empty()) {
      const Side side{surprises, std::copysign(1.0, surprises[at])};
      run.last = end_of_run(side, ticks, at);
      const double fringe = side.mean(run) / 3;
      while (side[run.first] < fringe) ++run.first;
      while (side[run.last] < fringe) --run.last;
      for (std::int64_t inner = run.first; inner <= run.last; ++inner) {
        if (side[inner] > side[run.peak]) run.peak = inner;
      }
      // The last term lists any run with a cell far out, without ranking swells above jumps.
      run.score = std::max({score_of(side, ticks, run, news),
                            score_of(side, ticks, crest_of(side, run), news),
                            tempered(tempered(side[run.peak]))});
    }
    runs.push_back(run);
    at = run.last;
  }
  return runs;
}

}  // namespace gapless::anomalies

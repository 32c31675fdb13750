// Friedman's boosting for least absolute deviation: a tree is grown on the signs of the residuals,
// and each leaf then takes their weighted median. Splits are found from histograms, a whole level
// at a time, on a random half of the features.
#include "temporal/trees.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace gapless::temporal {
namespace {

constexpr float corner = 0.2F;  // Targets are of order 1.
// In examples of the usual weight.
constexpr float least_in_leaf = 40;
constexpr float votes_for_zero = 10;

struct Pull {
  float gradient = 0;
  float weight = 0;

  Pull& operator+=(const Pull& other) {
    gradient += other.gradient;
    weight += other.weight;
    return *this;
  }
};

struct Split {
  float gain = 0;
  std::uint8_t feature = 0;
  std::uint8_t bin = bin_count;  ///< Sends everything left.
};

/// The residual and the weight of one example.
using Vote = std::pair<float, float>;

/// With `doubt` more weight at zero. Reorders the votes.
float weighted_median(std::vector<Vote>& votes, float doubt) {
  const auto weight_of = [](auto begin, auto end) {
    return std::accumulate(begin, end, 0.0,
                           [](double sum, const Vote& vote) { return sum + vote.second; });
  };
  votes.emplace_back(0, doubt);
  double below = weight_of(votes.begin(), votes.end()) / 2;
  auto begin = votes.begin();
  for (auto end = votes.end(); end - begin > 1;) {
    const auto middle = begin + (end - begin) / 2;
    std::ranges::nth_element(begin, middle, end, {}, &Vote::first);
    const double left = weight_of(begin, middle);
    if (left >= below) {
      end = middle;
    } else {
      below -= left;
      begin = middle;
    }
  }
  return begin->first;
}

class Grower {
 public:
  Grower(int threads, const Lesson& lesson)
      : threads_(threads),
        lesson_(lesson),
        residuals_(lesson.targets),
        pulls_(residuals_.size()),
        nodes_(residuals_.size()),
        usual_weight_(std::reduce(lesson.weights.begin(), lesson.weights.end(), 0.0) /
                      std::max<std::size_t>(residuals_.size(), 1)) {}

  void grow(Forest& forest, float rate, const std::vector<int>& features) {
    for_examples([&](std::int64_t index) {
      // A sign with its corner rounded, so that rounding noise near zero has no say.
      const float sign = std::clamp(residuals_[index] / corner, -1.0F, 1.0F);
      pulls_[index] = {lesson_.weights[index] * sign, lesson_.weights[index]};
      nodes_[index] = 0;
    });
    forest.features.push_back(0);
    forest.bins.push_back(0);
    for (int width = 1; width < Forest::leaves; width *= 2) {
      const std::vector<Split> splits = best_splits(width, features);
      for (const Split& split : splits) {
        forest.features.push_back(split.feature);
        forest.bins.push_back(split.bin);
      }
      for_examples([&](std::int64_t index) {
        const Split& split = splits[nodes_[index]];
        nodes_[index] = 2 * nodes_[index] +
                        (lesson_.examples.feature(split.feature)[index] > split.bin ? 1 : 0);
      });
    }
    const std::array values = leaf_values(rate);
    forest.values.insert(forest.values.end(), values.begin(), values.end());
    for_examples([&](std::int64_t index) { residuals_[index] -= values[nodes_[index]]; });
  }

 private:
  template <class Visit>
  void for_examples(Visit visit) const {
    parallel_ranges(threads_, std::ssize(nodes_), 1 << 13, [&](auto begin, auto end) {
      for (std::int64_t index = begin; index < end; ++index) visit(index);
    });
  }

  [[nodiscard]] std::vector<Split> best_splits(int width, const std::vector<int>& features) const {
    std::vector<Split> offers(features.size() * width);
    parallel_for(threads_, std::ssize(features), [&](std::int64_t place) {
      std::vector<Pull> histogram(width * bin_count);
      const std::uint8_t* bins = lesson_.examples.feature(features[place]);
      for (std::size_t index = 0; index < nodes_.size(); ++index) {
        histogram[nodes_[index] * bin_count + bins[index]] += pulls_[index];
      }
      for (int node = 0; node < width; ++node) {
        offers[place * width + node] = best_split(&histogram[node * bin_count], features[place]);
      }
    });
    std::vector<Split> best(width);
    for (std::size_t index = 0; index < offers.size(); ++index) {
      if (offers[index].gain > best[index % width].gain) best[index % width] = offers[index];
    }
    return best;
  }

  [[nodiscard]] Split best_split(const Pull* histogram, int feature) const {
    const float least_weight = least_in_leaf * usual_weight_;
    const auto score = [&](float gradient, float weight) {
      return gradient * gradient / (weight + least_weight);
    };
    Pull all;
    for (int bin = 0; bin < bin_count; ++bin) all += histogram[bin];
    Split best;
    Pull left;
    for (int bin = 0; bin + 1 < bin_count; ++bin) {
      left += histogram[bin];
      if (left.weight < least_weight) continue;
      if (all.weight - left.weight < least_weight) break;
      const float gain = score(left.gradient, left.weight) +
                         score(all.gradient - left.gradient, all.weight - left.weight) -
                         score(all.gradient, all.weight);
      if (gain > best.gain)
        best = {gain, static_cast<std::uint8_t>(feature), static_cast<std::uint8_t>(bin)};
    }
    return best;
  }

  std::array<float, Forest::leaves> leaf_values(float rate) {
    for (std::vector<Vote>& votes : votes_) votes.clear();
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      votes_[nodes_[index]].emplace_back(residuals_[index], lesson_.weights[index]);
    }
    std::array<float, Forest::leaves> values{};
    parallel_for(threads_, Forest::leaves, [&](std::int64_t leaf) {
      values[leaf] = rate * weighted_median(votes_[leaf], votes_for_zero * usual_weight_);
    });
    return values;
  }

  int threads_;
  const Lesson& lesson_;
  std::vector<float> residuals_;
  std::vector<Pull> pulls_;
  std::vector<std::uint8_t> nodes_;  ///< Each example's place in the level being grown.
  std::array<std::vector<Vote>, Forest::leaves> votes_;
  float usual_weight_;
};

}  // namespace

std::vector<float> bin_edges(std::vector<float> values) {
  std::ranges::sort(values);
  std::vector<float> edges(bin_count - 1);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    edges[edge] = values[(edge + 1) * values.size() / bin_count];
  }
  return edges;
}

void Forest::append(const Forest& other, std::int64_t count, float share) {
  features.insert(features.end(), other.features.begin(), other.features.begin() + count * leaves);
  bins.insert(bins.end(), other.bins.begin(), other.bins.begin() + count * leaves);
  for (std::int64_t index = 0; index < count * leaves; ++index)
    values.push_back(share * other.values[index]);
}

// Examples go down a tree side by side, so that their loads overlap.
void Forest::add_to(std::span<float> sums, const Binned& examples, std::int64_t first,
                    std::int64_t end) const {
  constexpr std::int64_t batch = 64;
  for (std::int64_t begin = 0; begin < examples.count; begin += batch) {
    const std::int64_t count = std::min(batch, examples.count - begin);
    const std::uint8_t* example_bins = examples.bins.data() + begin;
    for (std::int64_t root = first * leaves; root < end * leaves; root += leaves) {
      std::array<unsigned, batch> nodes;
      nodes.fill(1);
      for (int level = 0; level < depth; ++level) {
        for (std::int64_t index = 0; index < count; ++index) {
          const std::int64_t node = root + nodes[index];
          nodes[index] +=
              nodes[index] +
              (example_bins[features[node] * examples.count + index] > bins[node] ? 1 : 0);
        }
      }
      for (std::int64_t index = 0; index < count; ++index)
        sums[begin + index] += values[root + nodes[index] - leaves];
    }
  }
}

Forest grow_forest(int threads, const Lesson& lesson, int trees, float rate, const Random& random) {
  Grower grower(threads, lesson);
  Forest forest;
  std::uint64_t draws = 0;
  for (int tree = 0; tree < trees; ++tree) {
    std::vector<int> features;
    for (int feature = 0; feature < lesson.examples.features; ++feature) {
      if (random.uniform(draws++) < 0.5) features.push_back(feature);
    }
    grower.grow(forest, rate, features);
  }
  return forest;
}

}  // namespace gapless::temporal

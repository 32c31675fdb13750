#include "parts/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/shuffle.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t sample_stream = 0x5041'0101;
constexpr std::uint64_t start_stream = 0x5041'0102;
constexpr std::int64_t most_fitted_points = 16384;  // The rest are only assigned.
constexpr int most_iterations = 50;
constexpr double settled_gain = 1e-4;    // Of the score.
constexpr double variance_floor = 1e-2;  // Of the variance within the k-means clusters.
constexpr double least_share = 1e-6;
constexpr std::int64_t points_per_task = 256;

using Points = std::vector<const float*>;

/// A point's cost is `offset` plus its weighted squared distance from the centre. That is twice
/// the negative log-density of a Gaussian, and with weights of 1 the cost of k-means.
struct Cluster {
  explicit Cluster(const float* point, int dimensions)
      : centre(point, point + dimensions), weights(dimensions, 1) {}

  [[nodiscard]] float distance(const float* point) const {
    const int dimensions = static_cast<int>(centre.size());
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int place = 0; place < dimensions; ++place) {
      const float away = point[place] - centre[place];
      sum += weights[place] * away * away;
    }
    return sum;
  }

  [[nodiscard]] double cost(const float* point) const { return offset + distance(point); }

  std::vector<float> centre;
  std::vector<float> weights;
  double offset = 0;
};

using Clusters = std::vector<Cluster>;

/// For each cluster: its share of the points, then their sums, then their sums of squares.
struct ClusterSums {
  ClusterSums(std::size_t clusters, int count)
      : dimensions(count), sums(clusters * (2 * count + 1)) {}

  double* of(std::size_t cluster) { return sums.data() + cluster * (2 * dimensions + 1); }

  void add(std::size_t cluster, const float* point, double share) {
    double* moments = of(cluster);
    moments[0] += share;
    for (int place = 0; place < dimensions; ++place) {
      moments[1 + place] += share * point[place];
      moments[1 + dimensions + place] += share * point[place] * point[place];
    }
  }

  int dimensions;
  std::vector<double> sums;
  double score = 0;  ///< The cost of all points.
};

/// Fills `costs` and returns the cheapest cluster.
std::size_t cheapest(const Clusters& clusters, const float* point, std::vector<double>& costs) {
  costs.resize(clusters.size());
  std::ranges::transform(clusters, costs.begin(),
                         [&](const Cluster& of) { return of.cost(point); });
  return std::ranges::min_element(costs) - costs.begin();
}

void share_out(const Clusters& clusters, const float* point, bool is_soft,
               std::vector<double>& costs, ClusterSums& moments) {
  const std::size_t best = cheapest(clusters, point, costs);
  const double least = costs[best];
  moments.score += least;
  if (!is_soft) return moments.add(best, point, 1);
  for (double& cost : costs) cost = std::exp((least - cost) / 2);
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  moments.score -= 2 * std::log(total);
  for (std::size_t cluster = 0; cluster < costs.size(); ++cluster) {
    if (costs[cluster] > least_share) moments.add(cluster, point, costs[cluster] / total);
  }
}

class Clustering {
 public:
  Clustering(const Context& context, const DenseMatrix<float>& points, int most)
      : context_(context), dimensions_(static_cast<int>(points.columns)) {
    for (std::int64_t row = 0; row < points.rows; ++row) {
      all_.push_back(points.values.data() + row * dimensions_);
    }
    fitted_ = all_;
    shuffle(fitted_, Random(context.seed, sample_stream));
    fitted_.resize(std::min(points.rows, std::max(most_fitted_points, std::int64_t{8} * most)));
    spread_centres(most);
    iterate(false);
  }

  void fit_gaussians() {
    ClusterSums moments = gather(false);
    const double variance = moments.score / static_cast<double>(fitted_.size() * dimensions_);
    if (!(variance > 1e-20)) return;  // Every point lies on its centre.
    least_variance_ = variance_floor * variance;
    update(moments, true);
    iterate(true);
  }

  [[nodiscard]] std::vector<std::int32_t> labels() const {
    const std::vector<std::int32_t> places = places_on_path();
    std::vector<std::int32_t> labels(all_.size());
    parallel_ranges(thread_count(context_), std::ssize(all_), points_per_task,
                    [&](std::int64_t begin, std::int64_t end) {
                      std::vector<double> costs;
                      for (std::int64_t point = begin; point < end; ++point) {
                        labels[point] = places[cheapest(clusters_, all_[point], costs)];
                      }
                    });
    return labels;
  }

 private:
  /// Draws each centre from the points by their squared distance from the centres so far.
  void spread_centres(int most) {
    const Random random(context_.seed, start_stream);
    std::vector<float> nearest(fitted_.size(), std::numeric_limits<float>::max());
    std::vector<double> running(fitted_.size());
    for (std::size_t drawn = 0; drawn < fitted_.size() && std::ssize(clusters_) < most;) {
      const Cluster& added = clusters_.emplace_back(fitted_[drawn], dimensions_);
      double total = 0;
      for (std::size_t point = 0; point < fitted_.size(); ++point) {
        nearest[point] = std::min(nearest[point], added.distance(fitted_[point]));
        running[point] = total += nearest[point];
      }
      drawn = std::ranges::upper_bound(running, total * random.uniform(clusters_.size())) -
              running.begin();
    }
  }

  [[nodiscard]] ClusterSums gather(bool is_soft) const {
    const std::int64_t count = std::ssize(fitted_);
    const std::int64_t grain = std::max(points_per_task, ceil_div(count, 32));
    ClusterSums total(clusters_.size(), dimensions_);
    std::vector<ClusterSums> pieces(ceil_div(count, grain), total);
    parallel_ranges(thread_count(context_), count, grain, [&](auto begin, auto end) {
      std::vector<double> costs;
      for (auto point = begin; point < end; ++point) {
        share_out(clusters_, fitted_[point], is_soft, costs, pieces[begin / grain]);
      }
    });
    for (const ClusterSums& piece : pieces) {
      std::ranges::transform(total.sums, piece.sums, total.sums.begin(), std::plus());
      total.score += piece.score;
    }
    return total;
  }

  /// Drops the clusters that no point chose.
  void update(ClusterSums& moments, bool is_gaussian) {
    Clusters kept;
    for (std::size_t index = 0; index < clusters_.size(); ++index) {
      const double* sums = moments.of(index);
      if (sums[0] == 0) continue;
      Cluster& cluster = kept.emplace_back(std::move(clusters_[index]));
      if (is_gaussian) cluster.offset = -2 * std::log(sums[0]);
      for (int place = 0; place < dimensions_; ++place) {
        const double mean = sums[1 + place] / sums[0];
        cluster.centre[place] = static_cast<float>(mean);
        if (!is_gaussian) continue;
        const double variance =
            std::max(sums[1 + dimensions_ + place] / sums[0] - mean * mean, least_variance_);
        cluster.weights[place] = static_cast<float>(1 / variance);
        cluster.offset += std::log(variance);
      }
    }
    clusters_ = std::move(kept);
  }

  void iterate(bool is_gaussian) {
    double last_score = std::numeric_limits<double>::infinity();
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      check_stop(context_);
      ClusterSums moments = gather(is_gaussian);
      update(moments, is_gaussian);
      if (last_score - moments.score <= settled_gain * std::abs(moments.score)) return;
      last_score = moments.score;
    }
  }

  /// The path starts at an outer centre, and always goes on to the nearest that is left.
  [[nodiscard]] std::vector<std::int32_t> places_on_path() const {
    std::vector<std::int32_t> left(clusters_.size());
    std::iota(left.begin(), left.end(), 0);
    std::vector<std::int32_t> places(left.size());
    Cluster last(clusters_[0].centre.data(), dimensions_);
    const auto distance = [&](std::int32_t to) {
      return last.distance(clusters_[to].centre.data());
    };
    auto next = std::ranges::max_element(left, {}, distance);
    for (std::int32_t place = 0; !left.empty(); ++place) {
      places[*next] = place;
      last.centre = clusters_[*next].centre;
      left.erase(next);
      next = std::ranges::min_element(left, {}, distance);
    }
    return places;
  }

  const Context& context_;
  int dimensions_;
  Points all_;
  Points fitted_;
  Clusters clusters_;
  double least_variance_ = 0;
};

}  // namespace

std::vector<std::int32_t> kmeans_clusters(const Context& context, const DenseMatrix<float>& points,
                                          int most) {
  return Clustering(context, points, most).labels();
}

std::vector<std::int32_t> mixture_clusters(const Context& context, const DenseMatrix<float>& points,
                                           int most) {
  Clustering clustering(context, points, most);
  clustering.fit_gaussians();
  return clustering.labels();
}

}  // namespace gapless

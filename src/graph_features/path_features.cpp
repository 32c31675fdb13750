#include "graph_features/path_features.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/progress.hpp"
#include "graph_features/path_sample.hpp"

namespace gapless {
namespace {

/// One search serves every feature of its reach and direction.
struct PathQueries {
  PathQueries(const SimpleGraph& graph, const GraphFeatureOptions& options,
              const ChosenFeatures& wanted) {
    const std::int32_t longest = static_cast<std::int32_t>(std::min<std::int64_t>(
        graph.is_directed() ? graph.vertices() : 2L * graph.components().depth, graph.vertices()));
    const bool passes = wanted.has_any({"betweenness", "central_point_dominance"});
    if (passes ||
        wanted.has_any({"diameter", "expansion", "closeness", "closeness_wf", "eccentricity"})) {
      far = {"following all paths", longest, false, passes};
    }
    const std::int32_t hops = std::min(options.hops, longest);
    const bool shares_volume = wanted.has("volume") && !graph.is_directed();
    if (shares_volume || wanted.has_any({"k_betweenness", "k_closeness"})) {
      near = {"following short paths", hops, false, wanted.has("k_betweenness"), shares_volume};
    }
    if (wanted.has("volume") && graph.is_directed()) {
      around = {"summing degrees", hops, true, false, true};
    }
  }

  std::optional<PathQuery> far;
  std::optional<PathQuery> near;
  std::optional<PathQuery> around;
};

/// Makes features of the totals of one search.
class PathReading {
 public:
  PathReading(GraphJob& job, const PathQuery& query)
      : job_(job), sample_(job, query), totals_(sample_.totals()) {
    job.found.samples = std::max(job.found.samples, sample_.size());
  }

  void read_far() {
    const double count = job_.graph.vertices();
    const Exactness bound = sample_.size() > 0 ? Exactness::lower_bound : Exactness::exact;
    const double diameter = count > 0 ? std::ranges::max(totals_.farthest) : 0;
    job_.keep({"diameter", diameter, bound});
    job_.keep(job_.found.vertices, {"eccentricity", totals_.farthest, bound});
    add_betweenness("betweenness");
    add_closeness("closeness");
    add_for_vertices("closeness_wf", [=](const PathTotals& totals, std::size_t vertex) {
      const double reached = totals.reached[vertex];
      return quotient(reached * reached, (count - 1) * totals.distance_sums[vertex]);
    });
    add_scalar("central_point_dominance", [=](const PathTotals& totals) {
      if (count < 3) return 0.0;
      const double most = std::ranges::max(totals.passing);
      double sum = 0;
      for (const double passing : totals.passing) sum += most - passing;
      return sum / ((count - 1) * (count - 1) * (count - 2));
    });
    const auto expansion = [=](const PathTotals& totals) {
      std::vector<double> shares(static_cast<std::size_t>(diameter) + 1);
      double pairs = count;
      for (std::size_t hops = 0; hops < shares.size(); ++hops) {
        pairs += totals.pairs_at[hops];
        shares[hops] = quotient(pairs, count * count);
      }
      return shares;
    };
    const auto hops = static_cast<std::size_t>(std::min<double>(job_.options.hops, diameter));
    add_scalar("expansion", [=](const PathTotals& totals) { return expansion(totals)[hops]; });
    add(job_.found.by_hops, "expansion", expansion);
    estimate();
  }

  void read_near(const PathQuery& query) {
    if (!query.ignores_direction) {
      add_betweenness("k_betweenness");
      add_closeness("k_closeness");
    }
    if (query.sums_degrees) {
      add_for_vertices("volume", [this](const PathTotals& totals, std::int32_t vertex) {
        return totals.degree_sums[vertex] + static_cast<double>(job_.graph.either().degree(vertex));
      });
    }
    estimate();
  }

 private:
  using Values = std::function<std::vector<double>(const PathTotals&)>;

  struct Formula {
    std::vector<FeatureList>* lists;  ///< Null for a scalar.
    Values values;
    FeatureList feature;
  };

  void add(std::vector<FeatureList>& lists, const std::string& name, const Values& values) {
    if (job_.wanted.has(name)) formulas_.push_back({&lists, values, {name, values(totals_)}});
  }

  void add_scalar(const std::string& name, const std::function<double(const PathTotals&)>& value) {
    const Values values = [value](const PathTotals& totals) { return std::vector{value(totals)}; };
    if (job_.wanted.has(name)) formulas_.push_back({nullptr, values, {name, values(totals_)}});
  }

  void add_for_vertices(const std::string& name,
                        const std::function<double(const PathTotals&, std::int32_t)>& value_at) {
    add(job_.found.vertices, name, [value_at](const PathTotals& totals) {
      std::vector<double> values(totals.reached.size());
      for (std::int32_t vertex = 0; vertex < std::ssize(values); ++vertex) {
        values[vertex] = value_at(totals, vertex);
      }
      return values;
    });
  }

  void add_betweenness(const std::string& name) {
    const double share = job_.graph.is_directed() ? 1 : 0.5;
    add_for_vertices(name, [share](const PathTotals& totals, std::int32_t vertex) {
      return share * totals.passing[vertex];
    });
  }

  void add_closeness(const std::string& name) {
    add_for_vertices(name, [](const PathTotals& totals, std::int32_t vertex) {
      return quotient(1, totals.distance_sums[vertex]);
    });
  }

  /// The errors are the jackknife's: each group of the sample is left out in turn.
  void estimate() {
    std::vector<double> squares(formulas_.size());
    for (int group = 0; group < sample_.groups(); ++group) {
      check_stop(job_.context);
      const PathTotals others = sample_.totals(group);
      for (std::size_t index = 0; index < formulas_.size(); ++index) {
        const std::vector<double> values = formulas_[index].values(others);
        for (std::size_t place = 0; place < values.size(); ++place) {
          const double change = values[place] - formulas_[index].feature.values[place];
          squares[index] += change * change / static_cast<double>(values.size());
        }
      }
    }
    for (std::size_t index = 0; index < formulas_.size(); ++index) {
      FeatureList& feature = formulas_[index].feature;
      if (sample_.size() > 0) {
        feature.exactness = Exactness::estimate;
        feature.error = std::sqrt(sample_.variance_factor() * squares[index]);
      }
      if (formulas_[index].lists == nullptr) {
        job_.keep({feature.name, feature.values[0], feature.exactness, feature.error});
      } else {
        job_.keep(*formulas_[index].lists, std::move(feature));
      }
    }
  }

  GraphJob& job_;
  PathSample sample_;
  PathTotals totals_;
  std::vector<Formula> formulas_;
};

}  // namespace

double path_operations(const SimpleGraph& graph, const GraphFeatureOptions& options,
                       const ChosenFeatures& wanted) {
  // A GPU takes one level of all searches at a time, so it gains nothing where there are many.
  constexpr std::int32_t deepest = 1000;
  constexpr double operations_per_visit = 40;
  const PathQueries queries(graph, options, wanted);
  if (graph.components().depth > deepest) return 0;
  double work = 0;
  for (const auto& query : {queries.far, queries.near, queries.around}) {
    if (query) work += std::min(path_work(graph, *query), affordable_work(graph, options));
  }
  return operations_per_visit * work;
}

void find_path_features(GraphJob& job) {
  const PathQueries queries(job.graph, job.options, job.wanted);
  if (queries.far) PathReading(job, *queries.far).read_far();
  for (const auto& query : {queries.near, queries.around}) {
    if (query) PathReading(job, *query).read_near(*query);
  }
}

}  // namespace gapless

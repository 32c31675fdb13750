// Partitions and completes tables with just the settings given, without the scaling, the searches
// and the limits that `fill` puts around a solver.
//
//   gapless_paper_trials cpu|cuda THREADS < TRIALS
//
// Answers each line of JSON, a `Trial` of paper_lab.py, with one line of measurements.
#include <cmath>
#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "backends/open_device.hpp"
#include "complete/any_solver.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"
#include "gapless/words.hpp"
#include "parts/quality.hpp"
#include "program.hpp"
#include "seconds_of.hpp"

namespace gapless {
namespace {

using Json = nlohmann::json;
using Cells = DenseMatrix<float>;
using Estimate = std::function<double(std::int64_t step, std::int64_t series)>;

/// The option, from the first up to `last`, that the command spells so.
template <class Option>
Option named(const std::string& name, Option last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (words::name(static_cast<Option>(number)) == name) return static_cast<Option>(number);
  }
  throw Error(ErrorKind::bad_option, "nothing is called " + name);
}

/// The mean distance between the centres of buckets that are 1, 2 and more places apart.
std::vector<double> distances_by_hops(const DenseMatrix<double>& centres) {
  std::vector<double> means;
  for (int hops = 1; hops < centres.rows; ++hops) {
    double sum = 0;
    int pairs = 0;
    for (int first = 0; first + hops < centres.rows; ++first) {
      const double distance = centre_distance(centres, first, first + hops);
      if (std::isnan(distance)) continue;
      sum += distance;
      ++pairs;
    }
    means.push_back(sum / pairs);
  }
  return means;
}

class Trial {
 public:
  Trial(Context context, Device& device, Json asked)
      : context_(std::move(context)),
        device_(device),
        asked_(std::move(asked)),
        given_(read("given")),
        truth_(read("truth")) {
    context_.seed = asked_.at("seed");
  }

  Json measure() {
    if (asked_.at("parts") > 1) partition();
    if (asked_.at("method").is_null()) return told_;
    const Method method = named(asked_.at("method"), Method::svt);
    if (is_low_rank(method)) {
      factor(method);
    } else {
      const Matrix filled = fill(context_, {.method = method}, given_).values;
      score([&](auto step, auto series) { return std::get<Cells>(filled)(step, series); });
    }
    return told_;
  }

 private:
  [[nodiscard]] Table read(const char* key) const {
    return TableFile(context_, asked_.at(key), {.time_axis = 0}).table();
  }

  void partition() {
    const PartitionSettings settings{named(asked_.at("partition"), Partition::random),
                                     asked_.at("parts"), asked_.at("hashes"), asked_.at("buckets")};
    const Matrix series = lines_as_rows(given_.values, Side::columns);
    Partitioned found;
    const auto find = [&] { found = partition_rows(context_, device_, series, settings); };
    if (asked_.at("warm")) find();
    told_["partition_seconds"] = seconds_of(find);
    split_ = std::make_shared<Split>(Split{Side::columns, found.parts});

    const Matrix whole_series = lines_as_rows(truth_.values, Side::columns);
    const GroupQuality quality = group_quality(context_, whole_series, found.parts);
    told_["compactness"] = quality.compactness;
    told_["separation"] = quality.separation;
    told_["distances"] = distances_by_hops(group_centres(context_, whole_series, found.buckets));
    for (const auto& members : found.parts.members()) told_["sizes"].push_back(members.size());
  }

  void factor(Method method) {
    const bool is_sgd = method == Method::sgd;
    const SolverChoice choice{is_sgd ? Method::als : method, asked_.at("smoothness"),
                              asked_.at("batch")};
    const TimeAxis steps = given_.time.value_or(TimeAxis{});
    const SolverSetup setup{context_, device_, Precision::float32, choice, steps.times};
    LowRankFit fit;
    const auto solve = [&](int epochs) {
      const AlsSettings settings{.rank = asked_.at("rank"),
                                 .ridge = asked_.at("ridge"),
                                 .max_sweeps = epochs,
                                 .step = is_sgd ? AlsStep::stochastic : AlsStep::automatic};
      fit = open_solver(setup, given_.values, split_.get())->fit(settings, nullptr);
    };
    if (asked_.at("warm")) solve(1);
    told_["seconds"] =
        seconds_of([&] { solve(asked_.at("epochs")); }) + told_.value("partition_seconds", 0.0);
    told_["epochs"] = fit.outcome.sweeps;
    const PartedFactors factors{std::move(fit.factors), split_};
    score([&](auto step, auto series) { return factors.estimate(step, series); });
  }

  /// The size of the errors over that of the values. A cell that `fill` left empty counts as zero.
  void score(const Estimate& estimate) {
    struct Squares {
      double errors = 0;
      double values = 0;
    };
    Squares sampled;
    Squares unsampled;
    const auto& given = std::get<Cells>(given_.values);
    const auto& truth = std::get<Cells>(truth_.values);
    for (std::int64_t step = 0; step < truth.rows; ++step) {
      for (std::int64_t series = 0; series < truth.columns; ++series) {
        const double value = truth(step, series);
        if (std::isnan(value)) continue;
        const double guess = estimate(step, series);
        const double error = std::isnan(guess) ? value : guess - value;
        Squares& squares = std::isnan(given(step, series)) ? unsampled : sampled;
        squares.errors += error * error;
        squares.values += value * value;
      }
    }
    told_["sampled"] = std::sqrt(sampled.errors / sampled.values);
    told_["unsampled"] = std::sqrt(unsampled.errors / unsampled.values);
  }

  Context context_;
  Device& device_;
  Json asked_;
  Table given_;
  Table truth_;
  std::shared_ptr<const Split> split_;
  Json told_ = Json::object();
};

}  // namespace

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2) throw Error(ErrorKind::bad_option, "run this through bench/papers.py");
  const Context context{.device = arguments[0] == "cuda" ? DeviceKind::cuda : DeviceKind::cpu,
                        .threads = std::stoi(arguments[1])};
  const auto device = open_device(context, 0);
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << Trial(context, *device, Json::parse(line)).measure() << '\n' << std::flush;
  }
}

}  // namespace gapless

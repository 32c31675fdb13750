#include "matrix_features/scalar_sheet.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace gapless {
namespace {

void require_between(std::int64_t value, std::int64_t most, const std::string& what) {
  require_option(value >= 1 && value <= most, what + " must be from 1 to " + std::to_string(most) +
                                                  ", not " + std::to_string(value));
}

}  // namespace

const std::vector<std::string>& matrix_scalar_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{"rows", "cols", "size", "nnz", "density"};
    for (const std::string list : {"row_", "drow_", "xrow_"}) {
      for (const char* statistic :
           {"avg", "median", "min", "max", "std", "delta_max", "delta_min", "cv"}) {
        all.push_back(list + statistic);
      }
      if (list == "row_") all.insert(all.end(), {"short_row_rms", "long_row_rms"});
    }
    all.insert(all.end(), {"group_load_rate", "group_reuse_rate", "cache_load_rate",
                           "cache_reuse_rate", "lower_bandwidth", "upper_bandwidth",
                           "diagonal_count", "diagonal_nnz", "pattern_symmetry", "stored_zeros"});
    return all;
  }();
  return names;
}

const std::vector<std::string>& matrix_pyramid_names() {
  static const std::vector<std::string> names{"row_hist",
                                              "row_hist_downscaled",
                                              "row_hist_normalized",
                                              "distribution_downscaled",
                                              "distribution_normalized",
                                              "density_downscaled",
                                              "density_normalized"};
  return names;
}

ChosenFeatures chosen_features(const MatrixFeatureOptions& options) {
  require_between(options.line_size, 4096, "the line size");
  require_between(options.cache_lines, 1 << 24, "the number of cache lines");
  require_between(options.max_size, 1 << 15, "the side of the largest image");
  require_between(options.min_size, options.max_size, "the side of the smallest image");
  require_option(options.max_bins >= 0, "the most bins of a histogram cannot be negative");

  const std::vector<std::string>& pyramids = matrix_pyramid_names();
  std::vector<std::string> only = options.only.empty() ? matrix_scalar_names() : options.only;
  if (options.with_pyramids && std::ranges::find_first_of(only, pyramids) == only.end()) {
    only.insert(only.end(), pyramids.begin(), pyramids.end());
  }
  std::vector<std::string> known = matrix_scalar_names();
  known.insert(known.end(), pyramids.begin(), pyramids.end());
  return {std::move(only), known, "a matrix"};
}

ScalarSheet::ScalarSheet(const ChosenFeatures& chosen) {
  for (const std::string& name : matrix_scalar_names()) {
    if (chosen.has(name)) scalars_.push_back({name});
  }
}

bool ScalarSheet::wants(std::string_view prefix) const {
  return std::ranges::any_of(scalars_,
                             [&](const auto& one) { return one.name.starts_with(prefix); });
}

void ScalarSheet::set(std::string_view name, double value) {
  const auto found = std::ranges::find(scalars_, name, &Feature::name);
  if (found != scalars_.end()) found->value = value;
}

void ScalarSheet::set_list(const std::string& list, const ListSummary& summary) {
  set(list + "_avg", summary.mean);
  set(list + "_median", summary.median);
  set(list + "_min", summary.least);
  set(list + "_max", summary.most);
  set(list + "_std", summary.deviation);
  set(list + "_delta_max", summary.most - summary.mean);
  set(list + "_delta_min", summary.mean - summary.least);
  set(list + "_cv", summary.mean == 0 ? 0 : summary.deviation / summary.mean);
  set("short_" + list + "_rms", summary.rms_below);
  set("long_" + list + "_rms", summary.rms_above);
}

void ScalarSheet::set_rates(const std::string& model, std::int64_t loads, std::int64_t nonzeros) {
  if (nonzeros == 0) return;
  set(model + "_load_rate", static_cast<double>(loads) / nonzeros);
  set(model + "_reuse_rate", static_cast<double>(nonzeros - loads) / nonzeros);
}

}  // namespace gapless

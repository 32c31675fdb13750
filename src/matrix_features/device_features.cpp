#include "matrix_features/device_features.hpp"

#include <array>
#include <atomic>
#include <future>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "kernels/buffer.hpp"
#include "matrix_features/cache_model.hpp"
#include "matrix_features/pyramids.hpp"
#include "matrix_features/scalar_sheet.hpp"
#include "matrix_features/storage_shape.hpp"

namespace gapless {
namespace {

/// All features but the cache model's.
class DeviceSurvey {
 public:
  DeviceSurvey(const MatrixFeatureOptions& options, const ChosenFeatures& chosen,
               ScalarSheet& sheet, Device& device, const SparsePattern& stored)
      : options_(options),
        chosen_(chosen),
        sheet_(sheet),
        device_(device),
        kernels_(device.patterns()),
        stored_(stored),
        nonzeros_(stored) {}

  std::vector<FeaturePyramid> run(const Context& context) {
    constexpr auto stages = std::to_array({&DeviceSurvey::count, &DeviceSurvey::measure_rows,
                                           &DeviceSurvey::measure_distances,
                                           &DeviceSurvey::measure_band, &DeviceSurvey::mirror});
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      report_progress(context, "measuring the matrix", static_cast<double>(stage) / stages.size());
      (this->*stages[stage])();
    }
    const PyramidPlan plan(options_, chosen_, stored_.rows.count, stored_.columns);
    if (plan.passes() == 0) return {};
    return plan.build(context, device_, nonzeros());
  }

  [[nodiscard]] std::int64_t nonzero_count() const { return nonzeros_.entries(); }

 private:
  /// Zeros are dropped on first use.
  const SparsePattern& nonzeros() {
    if (nonzero_count() < stored_.entries() && nonzero_count() > 0 && kept_starts_.size() == 0) {
      kept_starts_ = Buffer<std::int64_t>(device_, stored_.rows.count + 1);
      kept_columns_ = Buffer<std::int32_t>(device_, nonzero_count());
      kernels_.drop_zeros(stored_, kept_starts_.data(), kept_columns_.data());
      nonzeros_.rows.starts = kept_starts_.data();
      nonzeros_.rows.indices = kept_columns_.data();
    }
    return nonzeros_;
  }

  void count() {
    const bool has_values = stored_.rows.values != nullptr && stored_.entries() > 0;
    const std::int64_t zeros = has_values ? kernels_.count_zeros(stored_) : 0;
    nonzeros_.rows.known -= zeros;
    nonzeros_.rows.values = nullptr;
    const double size = static_cast<double>(stored_.rows.count) * stored_.columns;
    sheet_.set("rows", stored_.rows.count);
    sheet_.set("cols", stored_.columns);
    sheet_.set("size", size);
    sheet_.set("nnz", nonzero_count());
    sheet_.set("density", size == 0 ? 0 : nonzero_count() / size);
    sheet_.set("stored_zeros", zeros);
  }

  void measure_rows() {
    if (nonzero_count() == 0) return;
    if (sheet_.wants("row_") || chosen_.has_any({"short_row_rms", "long_row_rms"})) {
      sheet_.set_list("row", summarise_lengths(kernels_, nonzeros(), chosen_.has("row_median")));
    }
  }

  void measure_distances() {
    const bool is_wanted = sheet_.wants("drow_") || sheet_.wants("xrow_") ||
                           sheet_.wants("group_") || chosen_.has("diagonal_nnz");
    if (!is_wanted || nonzero_count() == 0) return;
    const Buffer<double> means(device_, stored_.rows.count);
    const EntryTotals totals = kernels_.walk(nonzeros(), options_.line_size, means.data());
    sheet_.set_rates("group", totals.group_loads, nonzero_count());
    if (stored_.rows.count == stored_.columns) sheet_.set("diagonal_nnz", totals.coarse_counts[0]);
    if (sheet_.wants("xrow_")) {
      const RowList list{.rows = means.size(), .means = means.data()};
      sheet_.set_list("xrow", summarise_means(kernels_, list, chosen_.has("xrow_median")));
    }
    sheet_.set_list("drow",
                    summarise_distances(kernels_, nonzeros(), totals, chosen_.has("drow_median")));
  }

  void measure_band() {
    const bool is_wanted =
        chosen_.has_any({"lower_bandwidth", "upper_bandwidth", "diagonal_count"});
    if (!is_wanted || stored_.entries() == 0) return;
    const Bandwidths band = kernels_.bandwidths(stored_);
    sheet_.set("lower_bandwidth", band.lower);
    sheet_.set("upper_bandwidth", band.upper);
    if (chosen_.has("diagonal_count")) {
      sheet_.set("diagonal_count", count_diagonals(device_, stored_, band));
    }
  }

  void mirror() {
    if (!chosen_.has("pattern_symmetry")) return;
    sheet_.set("pattern_symmetry", pattern_symmetry(kernels_, stored_));
  }

  const MatrixFeatureOptions& options_;
  const ChosenFeatures& chosen_;
  ScalarSheet& sheet_;
  Device& device_;
  PatternKernels& kernels_;
  SparsePattern stored_;
  SparsePattern nonzeros_;
  Buffer<std::int64_t> kept_starts_;
  Buffer<std::int32_t> kept_columns_;
};

}  // namespace

MatrixFeatures device_features(const Context& context, const MatrixFeatureOptions& options,
                               Device& device, const SparsePattern& stored,
                               const SparsePattern& on_host) {
  constexpr std::int64_t entries_worth_a_thread = 1 << 16;
  const ChosenFeatures chosen = chosen_features(options);
  ScalarSheet sheet(chosen);
  DeviceSurvey survey(options, chosen, sheet, device, stored);
  MatrixFeatures features{.device = device.name()};
  const bool wants_cache = sheet.wants("cache_");
  const auto model_cache = [&] {
    return wants_cache ? cache_loads(context, on_host, options.line_size, options.cache_lines) : 0;
  };

  std::int64_t loads = 0;
  if (wants_cache && stored.entries() > entries_worth_a_thread &&
      (!device.is_host() || thread_count(context) > 1)) {
    // The cache model takes longest, so it stays on this thread, which may call the callbacks.
    std::atomic<bool> is_abandoned = false;
    const Context beside{.threads = context.threads,
                         .should_stop = [&] { return is_abandoned.load(); }};
    auto pyramids = std::async(std::launch::async, [&] { return survey.run(beside); });
    try {
      loads = model_cache();
      while (pyramids.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        check_stop(context);
      }
    } catch (...) {
      is_abandoned = true;
      throw;
    }
    features.pyramids = pyramids.get();
  } else {
    features.pyramids = survey.run(context);
    loads = model_cache();
  }
  sheet.set_rates("cache", loads, survey.nonzero_count());
  features.scalars = sheet.scalars();
  return features;
}

}  // namespace gapless

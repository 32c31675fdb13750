#include "gapless/matrix_features.hpp"

#include "backends/cpu/cpu.hpp"
#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "kernels/buffer.hpp"
#include "kernels/transfers.hpp"
#include "matrix_features/check_pattern.hpp"
#include "matrix_features/device_features.hpp"
#include "matrix_features/pyramids.hpp"
#include "matrix_features/scalar_sheet.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

/// The work that a GPU would spare the CPU, in the operations that `open_device` expects.
double operations_spared(const ChosenFeatures& chosen, const PyramidPlan& plan,
                         const SparsePattern& pattern, int threads) {
  // Nanoseconds for each entry: on one core, and then those that pass with a GPU as well.
  const bool is_mirrored = chosen.has("pattern_symmetry") && pattern.rows.count == pattern.columns;
  const double on_a_core = 8 + (is_mirrored ? 10 : 0) + 8 * plan.passes();
  const double copying = 0.5;
  const double modelling = chosen.has_any({"cache_load_rate", "cache_reuse_rate"}) ? 8 : 0;
  const double operations_per_nanosecond = 40;
  return (on_a_core - threads * (copying + modelling)) * operations_per_nanosecond *
         pattern.entries();
}

/// The most that a device holds besides the matrix, in bytes.
std::int64_t working_bytes(const ChosenFeatures& chosen, const PyramidPlan& plan,
                           const SparsePattern& pattern) {
  const std::int64_t rows = pattern.rows.count;
  const std::int64_t without_zeros =
      pattern.rows.values == nullptr ? 0 : 8 * rows + 5 * pattern.entries();
  const std::int64_t diagonals =
      chosen.has("diagonal_count") ? std::min((rows + pattern.columns) / 8, 16 * pattern.entries())
                                   : 0;
  return without_zeros + std::max({8 * rows, diagonals, plan.device_bytes()});
}

bool has_zero(const SparsePattern& pattern, int threads) {
  return pattern.rows.values != nullptr &&
         open_cpu_device(threads, chosen_instructions())->patterns().count_zeros(pattern) > 0;
}

MatrixFeatures features_on_gpu(const Context& context, const MatrixFeatureOptions& options,
                               Device& gpu, const SparsePattern& on_host) {
  const CompressedLines<double>& rows = on_host.rows;
  const auto copy_of = [&]<class T>(const T* host, std::int64_t count) {
    return host == nullptr ? Buffer<T>() : Buffer<T>(gpu, std::span(host, count));
  };
  const Buffer<std::int64_t> starts = copy_of(rows.starts, rows.count + 1);
  const Buffer<std::int32_t> columns = copy_of(rows.indices, rows.known);
  const Buffer<double> values = copy_of(rows.values, rows.known);
  const SparsePattern stored{{rows.count, starts.data(), columns.data(), values.data(), rows.known},
                             on_host.columns};
  return device_features(context, options, gpu, stored, on_host);
}

}  // namespace

MatrixFeatures matrix_features(const Context& context, const MatrixFeatureOptions& options,
                               const SparseMatrix& matrix) {
  const int threads = thread_count(context);
  const ChosenFeatures chosen = chosen_features(options);
  SparsePattern pattern = checked_pattern(matrix, threads);
  // Values matter only where one is zero, and are two thirds of what a GPU would be sent.
  if (!has_zero(pattern, threads)) pattern.rows.values = nullptr;
  const PyramidPlan plan(options, chosen, matrix.rows, matrix.columns);
  const std::int64_t working = working_bytes(chosen, plan, pattern);
  const auto require_host_memory = [&](std::int64_t bytes) {
    // Asking what is free takes longer than the features of a small matrix do.
    if (context.memory == 0 && bytes < 64 << 20) return;
    require_memory(plan.passes() > 0 ? "drawing this matrix" : "measuring this matrix", bytes,
                   host_budget(context));
  };

  std::unique_ptr<Device> device =
      open_device(context, operations_spared(chosen, plan, pattern, threads));
  if (!device->is_host()) {
    const std::int64_t needed =
        working + 8 * matrix.rows + (pattern.rows.values == nullptr ? 4 : 12) * pattern.entries();
    const std::int64_t free = device->transfers()->free_bytes();
    const std::int64_t room = context.memory > 0 ? std::min(context.memory, free) : free;
    if (needed <= room) {
      require_host_memory(plan.host_bytes());
      return features_on_gpu(context, options, *device, pattern);
    }
    if (context.device == DeviceKind::cuda) {
      throw Error(ErrorKind::bad_option, "this matrix needs " + std::to_string(needed) +
                                             " bytes on the GPU, and has " + std::to_string(room) +
                                             "; raise --memory if it is set, or use --device cpu");
    }
    device = open_cpu_device(threads, chosen_instructions());
  }
  require_host_memory(working + plan.host_bytes());
  return device_features(context, options, *device, pattern, pattern);
}

}  // namespace gapless

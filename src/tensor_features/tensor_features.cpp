#include "gapless/tensor_features.hpp"

#include <algorithm>
#include <cmath>

#include "backends/open_device.hpp"
#include "core/chosen_features.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "kernels/transfers.hpp"
#include "scale/budget.hpp"
#include "tensor_features/placed_tensor.hpp"
#include "tensor_features/statistics.hpp"

namespace gapless {
namespace {

void check_tensor(const SparseTensor& tensor) {
  const std::int64_t modes = std::ssize(tensor.sizes);
  require_input(modes >= 1 && modes <= SparseTensor::most_modes,
                "the tensor has " + std::to_string(modes) + " modes; it must have from 1 to " +
                    std::to_string(SparseTensor::most_modes));
  require_input(std::ranges::min(tensor.sizes) >= 0, "the tensor has a mode of negative size");
  require_input(std::ssize(tensor.indices) == modes,
                "the tensor must have one list of indices for each of its modes");
  const std::size_t entries = tensor.indices[0].size();
  for (const std::vector<std::int64_t>& indices : tensor.indices) {
    require_input(indices.size() == entries, "the tensor's lists of indices differ in length");
  }
  require_input(tensor.values.empty() || tensor.values.size() == entries,
                "the tensor must have a value for each entry, or none");
}

bool wants_list(const ChosenFeatures& selection, const std::string& list) {
  return selection.has_any(
      {"avg_" + list, "max_" + list, "min_" + list, "adj_" + list, "dev_" + list, "cv_" + list});
}

std::int64_t working_bytes(const SparseTensor& tensor) {
  const std::int64_t entries = std::ssize(tensor.indices[0]);
  const auto slices = static_cast<std::int64_t>(
      std::min<long double>(entries, FamilySizes(tensor.sizes, 2).largest));
  return entries * SortedCells::bytes_per_entry(CellLayout(tensor.sizes), !tensor.values.empty()) +
         slices * most_open_families * std::int64_t{sizeof(std::int64_t)};
}

/// Counts the CPU's time as arithmetic, less the time that the copy to a GPU would take.
double operations_saved(const Context& context, const SparseTensor& tensor,
                        std::int64_t input_bytes, const TensorLists& wanted) {
  constexpr double per_entry_and_bit = 50;
  constexpr double per_entry_and_order = 1200;
  constexpr double per_copied_byte_and_thread = 7;
  const CellLayout layout(tensor.sizes);
  double bits = 0;
  for (int mode = 0; mode < layout.modes(); ++mode)
    bits += layout.bits(mode).end - layout.bits(mode).low;
  const std::vector<ModeOrder> orders = plan_itinerary(layout, wanted);
  for (const ModeOrder& order : orders) {
    for (const BitSpan& sort : order.sorts) bits += sort.end - sort.low;
  }
  const double per_entry =
      layout.words() * bits * per_entry_and_bit + (1 + orders.size()) * per_entry_and_order;
  return per_entry * tensor.indices[0].size() -
         per_copied_byte_and_thread * input_bytes * thread_count(context);
}

std::unique_ptr<Device> open_device_for(const Context& context, const SparseTensor& tensor,
                                        const TensorLists& wanted) {
  const std::int64_t input_bytes =
      (tensor.indices.size() * tensor.indices[0].size() + tensor.values.size()) * 8;
  std::unique_ptr<Device> device =
      open_device(context, operations_saved(context, tensor, input_bytes, wanted));
  if (!device->is_host()) {
    const std::int64_t needed = input_bytes + working_bytes(tensor);
    std::int64_t free = device->transfers()->free_bytes();
    if (context.memory > 0) free = std::min(free, context.memory);
    if (context.device == DeviceKind::cuda) require_memory("on the GPU, this tensor", needed, free);
    if (needed <= free) return device;
    device = open_device(context, 0);
  }
  require_memory("sorting this tensor", working_bytes(tensor), host_budget(context));
  return device;
}

}  // namespace

std::vector<std::string> tensor_feature_names() {
  std::vector<std::string> names{"mode_sizes"};
  for (const Feature& feature : tensor_scalars({}, {})) names.push_back(feature.name);
  return names;
}

TensorFeatures tensor_features(const Context& context, const TensorFeatureOptions& options,
                               const SparseTensor& tensor) {
  const ChosenFeatures selection(options.only, tensor_feature_names(), "a tensor");
  check_tensor(tensor);
  const TensorLists wanted{
      wants_list(selection, "nnz_per_fiber") || selection.has("nonempty_fiber_count"),
      wants_list(selection, "nnz_per_slice") || selection.has("nonempty_slice_count"),
      wants_list(selection, "fibers_per_slice")};

  TensorFeatures features{.device = "cpu"};
  TensorTallies tallies;
  if (wanted.nnz_per_fiber || wanted.nnz_per_slice || wanted.fibers_per_slice ||
      selection.has_any({"nnz", "density"}) || context.device == DeviceKind::cuda) {
    const std::unique_ptr<Device> device = open_device_for(context, tensor, wanted);
    features.device = device->name();
    tallies = tally_tensor(context, *device, PlacedTensor(*device, tensor).resident(), wanted);
  }
  if (selection.has("mode_sizes")) features.mode_sizes = tensor.sizes;
  for (Feature& feature : tensor_scalars(tensor.sizes, tallies)) {
    if (!selection.has(feature.name)) continue;
    if (std::isinf(feature.value)) {
      features.warnings.push_back(feature.name + " is over 1e308, too large for a 64-bit float");
    }
    features.scalars.push_back(std::move(feature));
  }
  return features;
}

}  // namespace gapless

#include "tensor_features/tallies.hpp"

#include <map>

#include "core/progress.hpp"

namespace gapless {

TensorTallies tally_tensor(const Context& context, Device& device, const ResidentTensor& tensor,
                           const TensorLists& wanted) {
  using namespace tensor_steps;
  if (tensor.entries == 0) return {};
  report_progress(context, "sorting", 0);
  SortedCells cells(device, tensor);
  TensorTallies tallies{cells.count()};
  if (cells.count() == 0) return tallies;

  TensorKernels& kernels = device.tensors();
  std::map<int, Buffer<std::int64_t>> fibers_of_open_family;
  const std::vector<ModeOrder> orders = plan_itinerary(cells.layout(), wanted);
  for (const ModeOrder& order : orders) {
    report_progress(context, "sorting", (1.0 + (&order - orders.data())) / (1 + orders.size()));
    cells.sort(order.sorts);
    cells.mark_runs(order.modes);
    if (order.lists.nnz_per_fiber) tallies.nnz_per_fiber.add(kernels.tally(cells.list_runs(fine)));
    if (!order.lists.nnz_per_slice && !order.lists.fibers_per_slice) continue;

    RunList slices = cells.list_runs(coarse);
    if (order.lists.nnz_per_slice) tallies.nnz_per_slice.add(kernels.tally(slices));
    if (!order.lists.fibers_per_slice) continue;

    const auto [family, is_first] =
        fibers_of_open_family.try_emplace(order.slice_family(), device, slices.runs);
    Buffer<std::int64_t>& fibers = family->second;
    if (is_first) fibers.zero();
    kernels.for_each(slices.runs, CountFibers{cells.marks(), slices.starts, fibers.data()});
    if (is_first) continue;
    slices.counts = fibers.data();
    tallies.fibers_per_slice.add(kernels.tally(slices));
    fibers_of_open_family.erase(family);
  }
  return tallies;
}

}  // namespace gapless

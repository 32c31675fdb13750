// Arrays that lie on a GPU. They come by DLPack, and Python keeps them alive.
#include <bit>
#include <numeric>

#include "bindings.hpp"
#include "gapless/devices.hpp"
#include "gapless/fill_on_gpu.hpp"

namespace gapless::python {
namespace {

std::vector<int> usable_gpus() {
  std::vector<int> ordinals;
  for (const GpuInfo& gpu : list_devices().gpus) ordinals.push_back(gpu.ordinal);
  return ordinals;
}

OnGpu gpu_with_stream(int ordinal, std::uintptr_t stream) {
  return {ordinal, std::bit_cast<void*>(stream)};
}

template <class T>
GpuTable gpu_table(const AnyArray<T, nb::ndim<2>>& cells, const OnGpu& gpu, bool has_steps) {
  GpuTable table{gpu, cells.data(), static_cast<std::int64_t>(cells.shape(0)),
                 static_cast<std::int64_t>(cells.shape(1))};
  if (has_steps) {
    std::vector<double>& steps =
        table.time.emplace(TimeAxis{std::vector<double>(table.rows)}).times;
    std::iota(steps.begin(), steps.end(), 0.0);
  }
  return table;
}

}  // namespace

void bind_gpus(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<OnGpu>(module, "OnGpu").def_static("of", gpu_with_stream);
  nb::class_<GpuTable>(module, "GpuTable")
      .def_static("of", gpu_table<float>, "cells"_a.noconvert(), "gpu"_a, "has_steps"_a)
      .def_static("of", gpu_table<double>, "cells"_a.noconvert(), "gpu"_a, "has_steps"_a);
  module.def("usable_gpus", usable_gpus, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace gapless::python

// Filling a table that lies in the memory of a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "gapless/fill.hpp"
#include "gapless/on_gpu.hpp"

namespace gapless {

/// Every cell, row after row. NaN marks a hole.
struct GpuTable {
  OnGpu gpu;
  std::variant<double*, float*> cells;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::optional<TimeAxis> time;
};

struct FilledInPlace {
  FillSummary summary;
  Model model;
};

/// Overwrites the holes, once nothing else can fail. It gives no intervals.
///
/// Where the options ask for one low-rank model (`als`, a rank or a ridge) of over 2^22 cells, the
/// table stays on its GPU, and only samples and factors reach the host. Any other fill works on a
/// copy in host memory, and gives what `fill` gives.
FilledInPlace fill_in_place(const Context& context, const FillOptions& options,
                            const GpuTable& table);

}  // namespace gapless

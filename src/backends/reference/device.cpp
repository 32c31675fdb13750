#include "backends/reference/arrays.hpp"
#include "backends/reference/frames.hpp"
#include "backends/reference/graphs.hpp"
#include "backends/reference/hashed.hpp"
#include "backends/reference/host_device.hpp"
#include "backends/reference/mapping.hpp"
#include "backends/reference/paths.hpp"
#include "backends/reference/pattern.hpp"
#include "backends/reference/pursuit.hpp"
#include "backends/reference/reference.hpp"
#include "backends/reference/robust.hpp"
#include "backends/reference/spmv.hpp"
#include "backends/reference/tensor.hpp"

namespace gapless {

std::unique_ptr<Device> open_reference_device() {
  Families families;
  families.low_rank_float = std::make_shared<ReferenceLowRank<float>>();
  families.low_rank_double = std::make_shared<ReferenceLowRank<double>>();
  families.arrays = std::make_shared<ReferenceArrays>();
  families.frames = std::make_shared<ReferenceFrames>();
  families.graphs = std::make_shared<ReferenceGraphs>();
  families.products = std::make_shared<ReferenceProducts>();
  families.hashed = std::make_shared<ReferenceHashed>();
  families.robust = std::make_shared<RobustKernels>(std::make_unique<ReferenceRobust<float>>(),
                                                    std::make_unique<ReferenceRobust<double>>());
  families.pursuit = std::make_shared<ReferencePursuit>();
  families.mapping = std::make_shared<ReferenceMapping>();
  families.paths = std::make_shared<ReferencePaths>();
  families.patterns = make_reference_patterns();
  families.tensors = make_reference_tensors();
  return std::make_unique<HostDevice>("reference", std::move(families));
}

}  // namespace gapless

#include "backends/cpu/arrays.hpp"
#include "backends/cpu/frames.hpp"
#include "backends/cpu/graphs.hpp"
#include "backends/cpu/hashed.hpp"
#include "backends/cpu/low_rank.hpp"
#include "backends/cpu/mapping.hpp"
#include "backends/cpu/paths.hpp"
#include "backends/cpu/pattern.hpp"
#include "backends/cpu/pursuit.hpp"
#include "backends/cpu/robust.hpp"
#include "backends/cpu/spmv.hpp"
#include "backends/cpu/tensor.hpp"
#include "backends/reference/host_device.hpp"

namespace gapless {

std::unique_ptr<Device> open_cpu_device(int threads, Instructions instructions) {
  const Engine engine{threads, &routines_for(instructions)};
  Families families;
  families.low_rank_float = make_cpu_low_rank<float>(engine);
  families.low_rank_double = make_cpu_low_rank<double>(engine);
  families.arrays = std::make_shared<CpuArrays>(engine);
  families.frames = make_cpu_frames(engine);
  families.graphs = make_cpu_graphs(engine);
  families.products = make_cpu_products(threads);
  families.hashed = std::make_shared<CpuHashed>(engine);
  families.robust = make_cpu_robust(engine);
  families.pursuit = std::make_shared<CpuPursuit>(engine);
  families.mapping = std::make_shared<CpuMapping>(threads);
  families.paths = make_cpu_paths(engine);
  families.patterns = std::make_shared<CpuPatterns>(engine);
  families.tensors = make_cpu_tensors(threads);
  return std::make_unique<HostDevice>("cpu", std::move(families));
}

}  // namespace gapless

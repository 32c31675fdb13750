#include <cub/device/device_radix_sort.cuh>

#include "backends/cuda/tensor.cuh"
#include "kernels/tensor.hpp"

namespace gapless::cuda {

bool sort_words(Gpu& gpu, const tensor_steps::Sorting& sorting) {
  cub::DoubleBuffer keys(sorting.keys[0], sorting.keys[1]);
  cub::DoubleBuffer carried(sorting.carried[0], sorting.carried[1]);
  std::size_t bytes = 0;
  const auto call = [&](void* room) {
    check(sorting.carried[0] == nullptr
              ? cub::DeviceRadixSort::SortKeys(room, bytes, keys, sorting.count, sorting.low_bit,
                                               sorting.end_bit, gpu.stream())
              : cub::DeviceRadixSort::SortPairs(room, bytes, keys, carried, sorting.count,
                                                sorting.low_bit, sorting.end_bit, gpu.stream()));
  };
  call(nullptr);
  call(gpu.scratch<std::byte>(static_cast<std::int64_t>(bytes)));
  return keys.selector == 1;
}

}  // namespace gapless::cuda

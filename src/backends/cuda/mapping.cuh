#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/mapping.hpp"

namespace gapless::cuda {

std::shared_ptr<MappingKernels> make_mapping(Gpu& gpu);

void scatter_atomically(Gpu& gpu, const RuleList& rules, const Reduction& reduction,
                        MappingFaults* faults);
TileLimits limits_of_tiles(const Gpu& gpu);
void fold_tiles_in_shared_memory(Gpu& gpu, const Tiles& tiles, const Reduction& reduction);

/// Neighbours that are loaded and stored as one, in at most 16 bytes at a time.
template <class T, int Size>
struct alignas(Size * sizeof(T) < 16 ? Size * sizeof(T) : 16) Several {
  T at[Size];
};

/// For data that will not be read again, and should push nothing else out of the caches.
template <class Group>
__device__ Group load_once(const Group* from) {
  using Word = std::conditional_t<sizeof(Group) >= 16, uint4,
                                  std::conditional_t<sizeof(Group) == 8, uint2, unsigned>>;
  Several<Word, sizeof(Group) / sizeof(Word)> words;
  for (int index = 0; index < sizeof(Group) / sizeof(Word); ++index) {
    words.at[index] = __ldcs(reinterpret_cast<const Word*>(from) + index);
  }
  Group group;
  memcpy(&group, &words, sizeof group);
  return group;
}

/// The elements from `first` on, of `count` in all, at any alignment; `beyond` stands for the rest.
template <int Size, class T>
__device__ Several<T, Size> load_several(const T* array, std::int64_t first, std::int64_t count,
                                         T beyond) {
  using Group = Several<T, Size>;
  if (first + Size <= count && reinterpret_cast<std::uintptr_t>(array) % alignof(Group) == 0) {
    return load_once(reinterpret_cast<const Group*>(array + first));
  }
  Group group;
  for (int index = 0; index < Size; ++index) {
    group.at[index] = first + index < count ? array[first + index] : beyond;
  }
  return group;
}

}  // namespace gapless::cuda

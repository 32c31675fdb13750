#include "backends/cuda/half_pass.cuh"

#include <array>
#include <utility>

#include "backends/cuda/fused_pass.cuh"

namespace gapless::cuda {
namespace {

template <class T>
__global__ void find_scale(Lines<T> lines, Meeting meeting, double* scale) {
  await_turn();
  T largest = 0;
#pragma unroll 4
  for (auto index = thread_in_grid(); index < lines.size(); index += threads_in_grid()) {
    largest = max(largest, abs(lines.data[index]));
  }
  double of_all[1] = {largest};
  if (across_grid<Largest>(meeting, of_all)) *scale = scale_for(of_all[0]);
}

/// A warp writes one core at a time.
template <class T>
__global__ void pack_factor(Lines<T> lines, const double* scale, std::int64_t pairs,
                            __half2* packed) {
  await_turn();
  const T factor = *scale;
  const unsigned cores_across = lines.width / 8;
  for (auto pair = thread_in_grid(); pair < pairs; pair += threads_in_grid()) {
    const unsigned core = pair / warp_size;
    const std::int64_t line = std::int64_t{core / cores_across} * 8 + pair % warp_size / 4;
    const T* from = lines[line] + core % cores_across * 8 + pair % 4 * 2;
    packed[pair] =
        line < lines.count ? __floats2half2_rn(factor * from[0], factor * from[1]) : __half2{};
  }
}

// A step from the rounded point also undoes the rounding; from the exact one it would add it.
template <class T>
__global__ void gather_parts(FusedPass<T> pass, int segments, Lines<T> sums) {
  await_turn();
  const float own_scale = pass.cells.scale / *pass.other_scale;
  for (auto index = thread_in_grid(); index < sums.size(); index += threads_in_grid()) {
    T sum = sums.data[index];
#pragma unroll 4
    for (int segment = 0; segment < segments; ++segment)
      sum += pass.parts[segment * sums.size() + index];
    sums.data[index] = sum;
    if (pass.weights != Weights::residuals) continue;
    const float rounded = __float2half_rn(own_scale * static_cast<float>(pass.own.data[index]));
    if (isfinite(rounded)) pass.own.data[index] = rounded / own_scale;
  }
}

template <class T, bool HasEstimates, int... Units>
auto kernel_for(int width, std::integer_sequence<int, Units...> /*units*/) {
  return std::array{
      fused_pass<T, (Units + 1) * width_unit, HasEstimates>...}[width / width_unit - 1];
}

/// Cuts the other side into the number of segments that ends the last wave of blocks soonest.
int tiles_per_segment(std::int64_t blocks, std::int64_t tiles, std::int64_t blocks_at_once) {
  constexpr int overhead_in_tiles = 6;
  const auto time = [&](std::int64_t segments) {
    return ceil_div(blocks * segments, blocks_at_once) *
           (ceil_div(tiles, segments) + overhead_in_tiles);
  };
  std::int64_t best = 1;
  for (std::int64_t segments = 2; blocks * segments <= 4 * blocks_at_once; ++segments) {
    if (time(segments) < time(best)) best = segments;
  }
  return static_cast<int>(ceil_div(tiles, best));
}

}  // namespace

template <class T>
bool HalfPass<T>::is_offered(const Gpu& gpu, int width) {
  return gpu.has_warpgroups() && width <= widest_fused;
}

template <class T>
void HalfPass<T>::prepare(const Pass<T>& pass) {
  side_ = pass.side;
  other_tiles_ = ceil_div(pass.other.count, HalfCells::tile);
  const std::int64_t size = other_tiles_ * HalfCells::tile * pass.other.width;
  if (other_.size() < size) other_ = Buffer<__half>(gpu_, size);
  if (other_scale_.size() == 0) other_scale_ = Buffer<double>(gpu_, 1);
  const Grid grid = gpu_.striding(ceil_div(size, 4));
  gpu_.launch(find_scale<T>, grid, pass.other, gpu_.meeting(grid.blocks), other_scale_.data());
  gpu_.launch(pack_factor<T>, gpu_.striding(size / 2), pass.other, other_scale_.data(), size / 2,
              reinterpret_cast<__half2*>(other_.data()));
}

template <class T>
void HalfPass<T>::add(const HalfCells& cells, Weights weights, Lines<T> own, Lines<T> sums,
                      StepTotals* totals) {
  const Ring ring{sums.width};
  const std::int64_t blocks = ceil_div(sums.count, HalfCells::block);
  const int segment_tiles = tiles_per_segment(
      blocks, other_tiles_, ring.blocks_per_multiprocessor() * gpu_.multiprocessors());
  const int segments = static_cast<int>(ceil_div(other_tiles_, segment_tiles));
  const FusedPass<T> pass{cells,
                          side_,
                          weights,
                          other_.data(),
                          other_scale_.data(),
                          static_cast<int>(other_tiles_),
                          segment_tiles,
                          own,
                          sums.count,
                          gpu_.scratch<float>(segments * sums.size()),
                          gpu_.meeting(blocks * segments),
                          totals};
  constexpr auto units = std::make_integer_sequence<int, widest_fused / width_unit>{};
  gpu_.launch(weights == Weights::cells ? kernel_for<T, false>(sums.width, units)
                                        : kernel_for<T, true>(sums.width, units),
              {blocks * segments, fused_threads, static_cast<std::size_t>(ring.bytes())}, pass);
  gpu_.launch(gather_parts<T>, gpu_.striding(sums.size()), pass, segments, sums);
}

template class HalfPass<float>;
template class HalfPass<double>;

}  // namespace gapless::cuda

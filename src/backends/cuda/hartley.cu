// The Hartley transform by Stockham's fast Fourier transform. Neighbouring series travel together
// as one complex one. A thread finds one output of two such, straight from its definition, so any
// radix will do; small ones are merged, as a pass costs more than its arithmetic.
#include <vector>

#include "backends/cuda/arrays.cuh"

namespace gapless::cuda {
namespace {

struct Rows {
  const float4* data;
  int length;
  int across;
  const std::int32_t* order;  ///< If not null, where each row is stored.
  const float4* weights;

  [[nodiscard]] __device__ std::int64_t index(int row, int column) const {
    return std::int64_t{order != nullptr ? order[row] : row} * across + column;
  }

  [[nodiscard]] __device__ float4 weighted(float4 value, std::int64_t at) const {
    if (weights == nullptr) return value;
    const float4 weight = weights[at];
    return {value.x * weight.x, value.y * weight.y, value.z * weight.z, value.w * weight.w};
  }
};

/// Joins transforms of length `done`, `radix` at a time.
__global__ void join(Rows from, const float2* roots, int done, int radix, float4* to) {
  await_turn();
  const std::int64_t output = thread_in_grid();
  const int row = output / from.across;
  if (row >= from.length) return;
  const int column = output - std::int64_t{row} * from.across;
  const int apart = from.length / radix;
  const int first = row / (done * radix) * done + row % done;
  const int turn = row % (done * radix) * (apart / done);
  float4 sum = {};
#pragma unroll 4
  for (int r = 0, angle = 0; r < radix; ++r) {
    const std::int64_t index = from.index(first + r * apart, column);
    const float4 value = from.weighted(from.data[index], index);
    const float2 root = roots[angle];
    sum.x += value.x * root.x - value.y * root.y;
    sum.y += value.x * root.y + value.y * root.x;
    sum.z += value.z * root.x - value.w * root.y;
    sum.w += value.z * root.y + value.w * root.x;
    angle += angle + turn < from.length ? turn : turn - from.length;
  }
  to[output] = sum;
}

/// Takes the two real transforms out of each complex one. `layout` is that of `to`.
__global__ void separate(const float4* from, Rows layout, float scale, float4* to) {
  await_turn();
  const std::int64_t input = thread_in_grid();
  const int row = input / layout.across;
  if (row >= layout.length) return;
  const int column = input - std::int64_t{row} * layout.across;
  const float4 own = from[input];
  const float4 mirror =
      from[std::int64_t{row == 0 ? 0 : layout.length - row} * layout.across + column];
  const std::int64_t index = layout.index(row, column);
  to[index] = layout.weighted(
      {scale * (own.x + mirror.x + mirror.y - own.y), scale * (own.y + mirror.y + own.x - mirror.x),
       scale * (own.z + mirror.z + mirror.w - own.w),
       scale * (own.w + mirror.w + own.z - mirror.z)},
      index);
}

std::vector<int> merged(std::span<const int> radices) {
  constexpr int largest = 12;
  std::vector<int> passes{1};
  for (const int radix : radices) {
    if (passes.back() > 1 && passes.back() * radix > largest) passes.push_back(1);
    passes.back() *= radix;
  }
  return passes;
}

}  // namespace

void transform(Gpu& gpu, const Hartley& hartley, const Array& from, const Array& to) {
  const std::int64_t size = from.size() / 4;
  const Grid grid{ceil_div(size, 256), 256};
  const Rows in_time{nullptr, static_cast<int>(from.rows), static_cast<int>(from.columns / 4)};
  Rows in_waves = in_time;
  in_waves.order = hartley.wave_rows;
  in_waves.weights = reinterpret_cast<const float4*>(hartley.weights);

  float4* const turns = gpu.scratch<float4>(2 * size);
  Rows now = hartley.is_to_waves ? in_time : in_waves;
  now.data = reinterpret_cast<const float4*>(from.data);
  int done = 1;
  for (const int radix : merged(hartley.radices)) {
    float4* next = now.data == turns ? turns + size : turns;
    gpu.launch(join, grid, now, reinterpret_cast<const float2*>(hartley.roots), done, radix, next);
    now = in_time;
    now.data = next;
    done *= radix;
  }
  gpu.launch(separate, grid, now.data, hartley.is_to_waves ? in_waves : in_time,
             static_cast<float>(0.5 / std::sqrt(from.rows)), reinterpret_cast<float4*>(to.data));
}

}  // namespace gapless::cuda

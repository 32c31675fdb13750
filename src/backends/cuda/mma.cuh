// A warp's matrix product on tensor cores, at full precision. Doubles use the double-precision
// instructions. A float is split into two TF32 halves and multiplied in three steps, which are
// summed outside the tensor core because it rounds toward zero.
#pragma once

namespace gapless::cuda {

/// A number as the tensor core takes it.
template <class T>
struct TensorInput;

template <>
struct TensorInput<double> {
  double value;
  __device__ void set(double number) { value = number; }
};

template <>
struct TensorInput<float> {
  unsigned high;
  unsigned low;
  __device__ void set(float number) {
    high = (__float_as_uint(number) + 0x1000) & 0xffffe000;
    low = __float_as_uint(number - __uint_as_float(high));
  }
};

__device__ inline void mma_tf32(float (&c)[4], unsigned a0, unsigned a1, unsigned a2, unsigned a3,
                                unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

/// c (16 by 8) += a (16 by 8) b (8 by 8), across a warp.
__device__ inline void mma(float (&c)[4], const TensorInput<float> (&a)[4],
                           const TensorInput<float> (&b)[2]) {
  float part[4] = {};
  mma_tf32(part, a[0].low, a[1].low, a[2].low, a[3].low, b[0].high, b[1].high);
  mma_tf32(part, a[0].high, a[1].high, a[2].high, a[3].high, b[0].low, b[1].low);
  mma_tf32(part, a[0].high, a[1].high, a[2].high, a[3].high, b[0].high, b[1].high);
  for (int index = 0; index < 4; ++index) c[index] += part[index];
}

__device__ inline void mma(double (&c)[4], const TensorInput<double> (&a)[4],
                           const TensorInput<double> (&b)[2]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a[0].value), "d"(a[1].value), "d"(a[2].value), "d"(a[3].value), "d"(b[0].value),
        "d"(b[1].value));
#else
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(c[quarter % 2 * 2]), "+d"(c[quarter % 2 * 2 + 1])
        : "d"(a[quarter].value), "d"(b[quarter / 2].value));
  }
#endif
}

}  // namespace gapless::cuda

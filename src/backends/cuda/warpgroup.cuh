// Thin names for Hopper's asynchronous instructions: bulk copies, barriers in shared memory, and
// matrix products by a warpgroup of four warps. Shared memory is addressed by offset.
#pragma once

#include <cstdint>

namespace gapless::cuda {

constexpr int warpgroup_size = 128;

/// A barrier that counts arrivals and bytes, and flips its phase each time it has them all.
struct Barrier {
  unsigned address;

  __device__ void create(int arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }

  __device__ void arrive() const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address) : "memory");
  }

  __device__ void arrive_expecting(int bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  /// Waits until the barrier has been completed for the `round`th time, counted from 0.
  __device__ void wait(int round) const {
    asm volatile(
        "{ .reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(address),
        "r"(round & 1)
        : "memory");
  }
};

__device__ inline void copy_in_bulk(unsigned to, const void* from, int bytes, Barrier arrival) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(to),
      "l"(from), "r"(bytes), "r"(arrival.address)
      : "memory");
}

/// Loads four 8 by 8 cores of halves; each lane gives the address of one row of one core.
__device__ inline void load_cores(unsigned (&to)[4], unsigned row_address, bool transposed) {
  if (transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(row_address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(row_address)
                 : "memory");
  }
}

/// Describes an operand made of cores, by the bytes from a core to its neighbours.
__device__ inline std::uint64_t describe(unsigned address, int next_in_depth, int next_in_columns) {
  return (address & 0x3ffff) >> 4 | std::uint64_t(next_in_depth >> 4) << 16 |
         std::uint64_t(next_in_columns >> 4) << 32;
}

/// Keeps the compiler from moving uses of registers across the start or end of a product.
template <int Count>
__device__ void pin(float (&registers)[Count]) {
#pragma unroll
  for (int index = 0; index < Count; ++index) asm volatile("" : "+f"(registers[index])::"memory");
}

template <int Count>
__device__ void pin(unsigned (&registers)[Count][4]) {
#pragma unroll
  for (int index = 0; index < 4 * Count; ++index) {
    asm volatile("" : "+r"(registers[index / 4][index % 4])::"memory");
  }
}

__device__ inline void begin_products() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void submit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

__device__ inline void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

// The instruction names every register, so its text is put together by macros.
#define GAPLESS_SUMS(first)                                                               \
  "+f"(sums[first]), "+f"(sums[first + 1]), "+f"(sums[first + 2]), "+f"(sums[first + 3]), \
      "+f"(sums[first + 4]), "+f"(sums[first + 5]), "+f"(sums[first + 6]), "+f"(sums[first + 7])
#define GAPLESS_PRODUCT(columns, sum_list, a_list, b, adds, transposed, ...)                   \
  asm volatile("{ .reg .pred adds; setp.ne.b32 adds, " adds                                    \
               ", 0;\n"                                                                        \
               "wgmma.mma_async.sync.aligned.m64n" columns "k16.f32.f16.f16 {" sum_list        \
               "}, {" a_list "}, " b ", adds, 1, 1, " transposed "; }"                         \
               : __VA_ARGS__                                                                   \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(operand), "r"(int{is_added}), \
                 "n"(int{Transposed}))
#define GAPLESS_FIRST_8 "%0,%1,%2,%3,%4,%5,%6,%7"
#define GAPLESS_FIRST_16 GAPLESS_FIRST_8 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define GAPLESS_FIRST_24 GAPLESS_FIRST_16 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define GAPLESS_FIRST_32 GAPLESS_FIRST_24 ",%24,%25,%26,%27,%28,%29,%30,%31"

/// sums (64 by Columns) = a (64 by 16, in registers) times an operand in shared memory, plus the
/// old sums if `is_added`. The operand's cores run along its columns if `Transposed`.
template <int Columns, bool Transposed>
__device__ void start_product(float* sums, const unsigned (&a)[4], std::uint64_t operand,
                              bool is_added) {
  if constexpr (Columns == 16) {
    GAPLESS_PRODUCT("16", GAPLESS_FIRST_8, "%8,%9,%10,%11", "%12", "%13", "%14", GAPLESS_SUMS(0));
  } else if constexpr (Columns == 32) {
    GAPLESS_PRODUCT("32", GAPLESS_FIRST_16, "%16,%17,%18,%19", "%20", "%21", "%22", GAPLESS_SUMS(0),
                    GAPLESS_SUMS(8));
  } else if constexpr (Columns == 48) {
    GAPLESS_PRODUCT("48", GAPLESS_FIRST_24, "%24,%25,%26,%27", "%28", "%29", "%30", GAPLESS_SUMS(0),
                    GAPLESS_SUMS(8), GAPLESS_SUMS(16));
  } else {
    GAPLESS_PRODUCT("64", GAPLESS_FIRST_32, "%32,%33,%34,%35", "%36", "%37", "%38", GAPLESS_SUMS(0),
                    GAPLESS_SUMS(8), GAPLESS_SUMS(16), GAPLESS_SUMS(24));
    if constexpr (Columns > 64) {
      const std::uint64_t eight_cores_on = 8 * (operand >> 32);
      start_product<Columns - 64, Transposed>(sums + 32, a, operand + eight_cores_on, is_added);
    }
  }
}

#undef GAPLESS_SUMS
#undef GAPLESS_PRODUCT
#undef GAPLESS_FIRST_8
#undef GAPLESS_FIRST_16
#undef GAPLESS_FIRST_24
#undef GAPLESS_FIRST_32

}  // namespace gapless::cuda

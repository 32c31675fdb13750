// A job's matrix is summed four times, and zlib's tables would take longer than its transfers. So
// all but the last bytes are folded by carry-less multiplication, after Gopal et al., "Fast CRC
// Computation for Generic Polynomials Using PCLMULQDQ Instruction" (Intel, 2009).
#include "service/checksum.hpp"

#include <zlib.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gapless::service {
namespace {

std::uint32_t by_tables(std::uint32_t before, crypto::Bytes bytes) {
  if (bytes.empty()) return before;
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

#ifdef __x86_64__
constexpr std::size_t lanes = 4;
constexpr std::size_t block_bytes = lanes * sizeof(__m128i);

/// Brings whole blocks down to one that leaves the same remainder.
[[gnu::target("pclmul")]] std::uint32_t by_folding(std::uint32_t before, crypto::Bytes blocks) {
  // x^(512 - 32) and x^(512 + 32) modulo the polynomial, with their bits reversed.
  const __m128i powers = _mm_set_epi64x(0x1'c6e4'1596, 0x1'5444'2bd4);
  const auto* words = reinterpret_cast<const __m128i*>(blocks.data());
  __m128i sums[lanes];
  for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] = _mm_loadu_si128(words + lane);
  sums[0] ^= _mm_cvtsi32_si128(static_cast<int>(~before));
  for (std::size_t word = lanes; word < blocks.size() / sizeof(__m128i); word += lanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      sums[lane] = _mm_clmulepi64_si128(sums[lane], powers, 0x00) ^
                   _mm_clmulepi64_si128(sums[lane], powers, 0x11) ^
                   _mm_loadu_si128(words + word + lane);
    }
  }
  return by_tables(~0U, {reinterpret_cast<const std::byte*>(sums), block_bytes});
}
#endif

}  // namespace

std::uint32_t crc32_after(std::uint32_t before, crypto::Bytes bytes) {
#ifdef __x86_64__
  const std::size_t whole = bytes.size() / block_bytes * block_bytes;
  if (whole > 0 && __builtin_cpu_supports("pclmul")) {
    return by_tables(by_folding(before, bytes.first(whole)), bytes.subspan(whole));
  }
#endif
  return by_tables(before, bytes);
}

}  // namespace gapless::service

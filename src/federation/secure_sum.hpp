// Sums of which the server learns no term. Numbers are whole multiples of 2^-32, modulo 2^64. Each
// pair of owners shares a stream that one adds and the other subtracts, so only the sum is bare.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "federation/group.hpp"

namespace gapless::federation {

using Words = std::vector<std::uint64_t>;

/// A masked message ends in one word more, which shows whether the masks cancelled.
constexpr std::int64_t masked_size(std::int64_t numbers) {
  return numbers + 1;
}

/// One owner's masks for one run.
class Masker {
 public:
  /// `run` must never have been used before.
  Masker(const Membership& member, const crypto::Block& run);

  /// Each call is the next round, from 1 on, so no stream is used twice. Throws if a number is not
  /// finite, or so large that the sum might overflow: 2^30 over the number of owners.
  Words mask_next(int threads, std::span<const double> numbers);
  /// Makes all later masks depend on the server's answer. They then cancel only if all owners got
  /// the same, so a server cannot silence all but one by telling them something else.
  void hear(crypto::Bytes answer);

  [[nodiscard]] std::int64_t rounds() const { return rounds_; }

 private:
  int seat_;
  std::vector<crypto::Block> pair_keys_;  ///< By seat.
  std::int64_t rounds_ = 0;
};

void add_words(std::span<const std::uint64_t> message, std::span<std::uint64_t> sum);

/// The sum of all owners' numbers, each to within owners * 2^-33. Throws if masks remain.
std::vector<double> unmask_sum(std::span<const std::uint64_t> sum, int owners);

}  // namespace gapless::federation

#include "federation/secure_sum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/parallel.hpp"
#include "crypto/keys.hpp"
#include "gapless/error.hpp"

namespace gapless::federation {
namespace {

constexpr double one = 0x1p32;
constexpr std::int64_t words_per_block = 8;

Words encode(std::span<const double> numbers, std::int64_t owners) {
  const double bound = 0x1p62 / one / static_cast<double>(owners);
  Words words(masked_size(std::ssize(numbers)), 1);
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    if (!(std::abs(numbers[place]) < bound)) {
      throw Error(ErrorKind::bad_input,
                  fmt::format("{:g} cannot enter a sum over {} owners, which takes finite numbers "
                              "under {:.3g}; look for absurd values, or try a larger --ridge",
                              numbers[place], owners, bound));
    }
    words[place] = static_cast<std::uint64_t>(std::llrint(numbers[place] * one));
  }
  return words;
}

}  // namespace

Masker::Masker(const Membership& member, const crypto::Block& run) : seat_(member.seat) {
  for (int other = 0; other < std::ssize(member.keys); ++other) {
    const std::string purpose =
        fmt::format("gapless pair {} {}", std::min(seat_, other), std::max(seat_, other));
    pair_keys_.push_back(crypto::derive(run, shared_secret(member.secret, member.keys[other]),
                                        crypto::bytes_of(purpose)));
  }
}

Words Masker::mask_next(int threads, std::span<const double> numbers) {
  Words words = encode(numbers, std::ssize(pair_keys_));
  ++rounds_;
  crypto::Nonce nonce{};
  std::ranges::copy(crypto::bytes_of_number(rounds_), nonce.begin());
  const auto mask_range = [&](std::int64_t begin, std::int64_t end) {
    const std::span<std::uint64_t> part = std::span(words).subspan(begin, end - begin);
    Words stream(part.size());
    for (int other = 0; other < std::ssize(pair_keys_); ++other) {
      if (other == seat_) continue;
      crypto::fill_with_stream(pair_keys_[other], nonce, begin / words_per_block,
                               std::as_writable_bytes(std::span(stream)));
      if (seat_ < other) {
        add_words(stream, part);
      } else {
        std::ranges::transform(part, stream, part.begin(), std::minus{});
      }
    }
  };
  parallel_ranges(threads, std::ssize(words), 1024 * words_per_block, mask_range);
  return words;
}

void Masker::hear(crypto::Bytes answer) {
  const crypto::Block heard = crypto::digest({answer});
  for (crypto::Block& key : pair_keys_) {
    key = crypto::derive(heard, key, crypto::bytes_of("gapless answer"));
  }
}

void add_words(std::span<const std::uint64_t> message, std::span<std::uint64_t> sum) {
  std::ranges::transform(sum, message, sum.begin(), std::plus{});
}

std::vector<double> unmask_sum(std::span<const std::uint64_t> sum, int owners) {
  if (sum.back() != static_cast<std::uint64_t>(owners)) {
    throw Error(ErrorKind::system, "the owners' masks did not cancel");
  }
  std::vector<double> numbers(sum.size() - 1);
  std::ranges::transform(sum.first(numbers.size()), numbers.begin(), [](std::uint64_t word) {
    return static_cast<double>(static_cast<std::int64_t>(word)) / one;
  });
  return numbers;
}

}  // namespace gapless::federation

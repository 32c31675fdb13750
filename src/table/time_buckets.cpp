#include "table/time_buckets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gapless {

double TimeBuckets::key_of(double time) const {
  // Adding 0 turns -0 into 0, whose bits differ.
  return (is_thinned() ? std::floor(time * per_second_) : time) + 0.0;
}

std::size_t TimeBuckets::slot_of(double key) const {
  const auto bits = std::bit_cast<std::uint64_t>(key);
  std::size_t slot = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 >> (64 - slot_bits_);
  while (slots_[slot].number != vacant && slots_[slot].key != key) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

void TimeBuckets::insert(Sample sample) {
  const double key = key_of(sample.time);
  Slot& slot = slots_[slot_of(key)];
  if (slot.number == vacant) {
    slot = {key, static_cast<std::int32_t>(buckets_.size())};
    buckets_.push_back({sample, sample});
  } else if (is_thinned()) {
    Bucket& bucket = buckets_[slot.number];
    if (sample.time < bucket.first.time) bucket.first = sample;
    if (sample.time > bucket.last.time) bucket.last = sample;
  }
}

void TimeBuckets::add(Sample sample) {
  insert(sample);
  if (2 * buckets_.size() > slots_.size()) refill(slot_bits_ + 1);
  if (size() > (is_thinned() ? most_spans : most_)) widen();
}

/// Widths are powers of two, so that buckets only ever join, whatever the order of the lines.
void TimeBuckets::widen() {
  constexpr double finest = 0x1p30;
  if (!is_thinned()) per_second_ = finest;
  std::vector<double> times;
  times.reserve(buckets_.size());
  for (const Bucket& bucket : buckets_) times.push_back(bucket.first.time);
  std::ranges::sort(times);
  const auto count_buckets = [&] {
    std::int64_t count = 1;
    for (std::size_t at = 1; at < times.size(); ++at) {
      count += key_of(times[at]) != key_of(times[at - 1]);
    }
    return count;
  };
  while (count_buckets() > most_spans) per_second_ /= 2;
  refill(slot_bits_);
}

void TimeBuckets::refill(int slot_bits) {
  slot_bits_ = slot_bits;
  slots_.assign(std::size_t{1} << slot_bits, {});
  for (const Bucket& bucket : std::exchange(buckets_, {})) {
    insert(bucket.first);
    if (is_thinned()) insert(bucket.last);
  }
}

std::vector<TimeBuckets::Sample> TimeBuckets::finish() {
  std::ranges::sort(buckets_, {}, [](const Bucket& bucket) { return bucket.first.time; });
  std::vector<Sample> samples;
  for (const auto& [first, last] : std::exchange(buckets_, {})) {
    Slot& slot = slots_[slot_of(key_of(first.time))];
    slot.number = static_cast<std::int32_t>(samples.size());
    slot.has_two = first.time != last.time;
    samples.push_back(first);
    if (slot.has_two) samples.push_back(last);
  }
  return samples;
}

std::int64_t TimeBuckets::row_of(double time, std::span<const std::int64_t> row_of_sample,
                                 std::span<const double> time_of_row) const {
  const Slot& slot = slots_[slot_of(key_of(time))];
  const std::int64_t first = row_of_sample[slot.number];
  const std::int64_t last = row_of_sample[slot.number + slot.has_two];
  if (last <= first) return first;
  const auto rows = time_of_row.begin();
  const std::int64_t after = std::upper_bound(rows + first + 1, rows + last, time) - rows;
  return time - rows[after - 1] < rows[after] - time ? after - 1 : after;
}

}  // namespace gapless

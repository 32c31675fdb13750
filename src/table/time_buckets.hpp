#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace gapless {

/// Stands for the times of many lines by a bounded number of them. Each distinct time is kept until
/// there are too many; from then on, only the first and the last in each short span.
class TimeBuckets {
 public:
  struct Sample {
    double time = 0;
    std::int64_t line = 0;  ///< One that has it.
  };

  /// Keeps at least `most` distinct times.
  explicit TimeBuckets(std::int64_t most)
      : most_(std::clamp<std::int64_t>(most, 2 * most_spans, INT32_MAX / 2)) {}

  void add(Sample sample);
  /// In the order of time. Nothing can be added afterwards.
  [[nodiscard]] std::vector<Sample> finish();

  [[nodiscard]] std::int64_t size() const { return std::ssize(buckets_); }
  [[nodiscard]] bool is_thinned() const { return per_second_ > 0; }
  /// The row of a time that was added: its sample's, or else the nearest between two samples.
  [[nodiscard]] std::int64_t row_of(double time, std::span<const std::int64_t> row_of_sample,
                                    std::span<const double> time_of_row) const;

 private:
  static constexpr std::int32_t vacant = -1;
  /// Few enough to stay in the cache, and too many for one to pass for a vast gap.
  static constexpr std::int64_t most_spans = 1 << 15;

  struct Bucket {
    Sample first;
    Sample last;
  };
  struct Slot {
    double key = 0;
    /// That of the bucket; after `finish`, that of its first sample.
    std::int32_t number = vacant;
    bool has_two = false;
  };

  [[nodiscard]] double key_of(double time) const;
  [[nodiscard]] std::size_t slot_of(double key) const;
  void insert(Sample sample);
  void widen();
  void refill(int slot_bits);

  std::int64_t most_;
  double per_second_ = 0;  ///< Buckets; 0 while each time has its own.
  std::vector<Bucket> buckets_;
  int slot_bits_ = 4;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace gapless

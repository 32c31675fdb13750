#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/low_rank.hpp"

namespace gapless {

/// What a pass over the shards is for.
struct Errand {
  bool reads_cells = true;
  bool reads_columns = true;  ///< Sparse cells in the order of the columns too.
  bool moves_left = false;
};

/// A shard, while it is in the device.
template <class T>
struct Stop {
  ShardKernels<T>* cells;   ///< May be null for an errand that does not read them.
  Lines<T> left;            ///< The left factor of its rows.
  std::int64_t first_row;   ///< Among those of the tour.
  CompressedLines<T> rows;  ///< If the cells are sparse, and are read.
};

struct TourShape {
  std::int64_t columns = 0;
  std::int64_t largest_rows = 0;  ///< Of one shard.
  bool is_sparse = false;
  bool is_one_resident_shard = false;
};

struct Traffic {
  std::vector<double> pass_seconds;  ///< Of each pass over the cells, on the host's clock.
  std::int64_t rows = 0;
  std::int64_t bytes_streamed = 0;
};

/// One rank's way round its shards and their left factor, wherever those are kept between passes.
template <class T>
class Tour {
 public:
  using Visit = std::function<void(const Stop<T>&)>;

  explicit Tour(const TourShape& shape) : shape_(shape) {}
  virtual ~Tour() = default;

  /// The ranks make a pass together, in which each shard is visited by one of them.
  void pass(const Errand& errand, const Visit& visit) {
    const auto start = std::chrono::steady_clock::now();
    go_round(errand, visit);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (errand.reads_cells) traffic_.pass_seconds.push_back(taken.count());
  }

  [[nodiscard]] const TourShape& shape() const { return shape_; }
  /// So far.
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

 protected:
  Traffic traffic_;

 private:
  virtual void go_round(const Errand& errand, const Visit& visit) = 0;

  TourShape shape_;
};

}  // namespace gapless

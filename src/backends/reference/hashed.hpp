#pragma once

#include <algorithm>
#include <vector>

#include "kernels/hashed.hpp"

namespace gapless {

class ReferenceHashed : public HashedKernels {
 public:
  void project(const RowProjection& projection) override;
  void hash(const RowHashing& hashing) override;
  void merge(const BucketMerge& merge) override { merge(); }
  void descend(const Epoch& epoch) override;
  void measure(const Epoch& epoch, double* slice_losses) override;

 protected:
  static void project_row(const RowProjection& projection, std::int64_t row);

  /// Takes one part's rounds. `step(batches)` writes to `room` where the line of each batch is to
  /// go, so that must hold two lines for each sample of the widest round.
  template <class Step>
  static void descend_in_two_phases(const Epoch& epoch, int part, const float* room, Step step) {
    const int width = epoch.lines.width;
    std::vector<MiniBatch> batches;
    for (const SampleTile& tile : epoch.tiles_of(part)) {
      for (int round = 0; round < tile.rounds; ++round) {
        const std::int32_t* start = epoch.round_starts + tile.first_round + round;
        batches.clear();
        for (int end = 2 * start[0]; end < 2 * start[1]; ++end) {
          batches.push_back(epoch.batch_at(tile, end));
        }
        step(batches);
        for (std::size_t index = 0; index < batches.size(); ++index) {
          std::copy_n(room + index * width, width, epoch.line(batches[index].line));
        }
      }
    }
  }
};

}  // namespace gapless

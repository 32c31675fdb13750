#pragma once

#include <span>
#include <vector>

#include "hashed/lsh_sgd.hpp"
#include "hashed/schedule.hpp"
#include "kernels/mirror.hpp"

namespace gapless {

/// The lines of all parts on a device, with a copy to roll back to.
class PartDescent {
 public:
  static int width_for(int rank);

  /// Starts each part at random, so that its estimates have the mean of its values.
  PartDescent(const Context& context, Device& device, const RoundSchedule& schedule,
              const LshSgdSettings& settings);

  [[nodiscard]] int parts() const { return epoch_.parts; }

  /// The loss of each part.
  std::vector<double> losses();
  /// Takes epoch `number` and returns the losses. A part with a rate of 0 sits it out, and its loss
  /// means nothing.
  std::vector<double> take_epoch(int number, std::span<const float> rates);

  /// Makes the lines of all parts the ones to roll back to.
  void keep();
  void roll_back(int part);
  void roll_back_all();

  [[nodiscard]] DenseMatrix<float> download() const;

 private:
  std::vector<double> measure();
  void copy(const Buffer<float>& from, const Buffer<float>& to, std::int64_t first_line,
            std::int64_t end_line);

  Device& device_;
  const RoundSchedule& schedule_;
  std::uint64_t seed_;
  Mirror<std::int64_t> part_tiles_;
  Mirror<SampleTile> tiles_;
  Mirror<TileSample> samples_;
  Mirror<std::int32_t> tile_lines_;
  Mirror<std::int32_t> round_starts_;
  Mirror<std::int64_t> crossing_starts_;
  Mirror<CrossingLine> crossings_;
  Buffer<float> penalties_;
  Buffer<float> lines_;
  Buffer<float> kept_lines_;
  Buffer<float> rates_;
  Buffer<double> slice_losses_;
  Epoch epoch_;
};

}  // namespace gapless

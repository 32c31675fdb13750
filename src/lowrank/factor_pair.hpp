#pragma once

#include "kernels/buffer.hpp"
#include "kernels/low_rank.hpp"
#include "lowrank/settings.hpp"

namespace gapless {

constexpr int width_for(const AlsSettings& settings) {
  return static_cast<int>(round_up(std::max(places_for(settings), 1), width_unit));
}

/// The two factors of a fit, in a device's memory.
template <class T>
class FactorPair {
 public:
  /// Both start as zero, but for the constants that go with offsets. The right one is followed by
  /// zero lines, so that each of `ranks` has an equal part of it.
  FactorPair(Device& device, std::int64_t rows, std::int64_t columns, const AlsSettings& settings,
             int ranks = 1)
      : device_(&device),
        settings_(settings),
        columns_(columns),
        left_(device, rows * width_for(settings)),
        right_(device, round_up(columns, ranks) * width_for(settings)) {
    clear(Side::rows);
    clear(Side::columns);
  }

  [[nodiscard]] Lines<T> operator[](Side side) const {
    const int width = width_for(settings_);
    return side == Side::rows ? Lines<T>{left_.data(), left_.size() / width, width}
                              : Lines<T>{right_.data(), columns_, width};
  }

  [[nodiscard]] Unknowns unknowns(Side side) const {
    const int rank = settings_.rank;
    if (!settings_.offsets) return {rank, rank, -1, settings_.ridge, 0};
    return {rank, places_for(settings_), side == Side::rows ? rank + 1 : rank, settings_.ridge,
            settings_.offset_ridge};
  }

  void clear(Side side) {
    (side == Side::rows ? left_ : right_).zero();
    set_constant(side, (*this)[side]);
  }

  /// For lines of the left factor that are kept elsewhere.
  void clear(Lines<T> left) {
    device_->zero(left.data, left.size() * sizeof(T));
    set_constant(Side::rows, left);
  }

  /// Fills the places from `first_place` up to the rank.
  void randomise(Side side, const Random& random, int first_place, double amplitude) {
    if (first_place >= settings_.rank) return;
    device_->low_rank<T>().set_noise((*this)[side],
                                     {random, first_place, settings_.rank, 0, amplitude});
  }

 private:
  void set_constant(Side side, Lines<T> lines) {
    const int constant = unknowns(side).constant;
    if (constant < 0) return;
    device_->low_rank<T>().set_noise(lines, {Random(0, 0), constant, constant + 1, 1, 0});
  }

  Device* device_;
  AlsSettings settings_;
  std::int64_t columns_;
  Buffer<T> left_;
  Buffer<T> right_;
};

}  // namespace gapless

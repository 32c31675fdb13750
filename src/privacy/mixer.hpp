#pragma once

#include <cstdint>
#include <string>

#include "kernels/buffer.hpp"
#include "kernels/masking_steps.hpp"
#include "privacy/key.hpp"

namespace gapless::privacy {

enum class Direction { mask, unmask };

/// A key on a device, which masks or unmasks cells in that device's memory.
class Mixer {
 public:
  Mixer(Device& device, const MaskKey::Parts& parts, Direction direction);

  template <class T>
  void mix(T* cells) const;
  void mix(const std::int64_t* row_starts, const std::int32_t* indices, double* values) const;

 private:
  Device& device_;
  std::int64_t rows_;
  steps::Mixture mixture_;
  Buffer<double> vectors_;
  Buffer<double> weights_;
  Buffer<double> gains_;
};

/// Masks or unmasks in place, and returns the name of the device. That is a GPU only if one is
/// asked for, because the copies to and from it take longer than the CPU's work.
std::string mix(const Context& context, const MaskKey::Parts& parts, Direction direction,
                Matrix& values);

}  // namespace gapless::privacy

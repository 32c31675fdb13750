#pragma once

#include "backends/cpu/engine.hpp"
#include "kernels/pursuit.hpp"

namespace gapless {

class CpuPursuit final : public PursuitKernels {
 public:
  explicit CpuPursuit(const Engine& engine) : engine_(engine) {}

  void count_magnitudes(const StridedCells& cells, std::uint64_t* counts) override;
  void advance(const PursuitStep& step, StepSquares<double>* totals) override;

 private:
  Engine engine_;
};

}  // namespace gapless

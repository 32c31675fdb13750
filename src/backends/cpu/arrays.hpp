#pragma once

#include "backends/cpu/engine.hpp"
#include "kernels/arrays.hpp"

namespace gapless {

class CpuArrays final : public ArrayKernels {
 public:
  explicit CpuArrays(const Engine& engine) : engine_(engine) {}

  void for_each(std::int64_t rows, int columns, const steps::Any& step, double* sum) override;
  void multiply(const Oriented& left, const Oriented& right, const Array& product) override;
  void transform(const Hartley& hartley, const Array& from, const Array& to) override;
  void inverse_roots(const Array& squares, const Array& roots) override;

 private:
  Engine engine_;
  Scratch<float> partials_;
};

}  // namespace gapless

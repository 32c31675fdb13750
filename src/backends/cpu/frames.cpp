#include "backends/cpu/frames.hpp"

#include <numeric>

#include "kernels/frames.hpp"

namespace gapless {
namespace {

// The step is a copy, so that the compiler knows no store can change it.
template <class Step>
[[gnu::flatten]] std::int64_t take_rows(const Step step, int width, int top, int bottom) {
  int sum = 0;
  for (int y = top; y < bottom; ++y) {
#pragma omp simd reduction(+ : sum)
    for (int x = 0; x < width; ++x) sum += step(x, y);
  }
  return sum;
}

class CpuFrames final : public FrameKernels {
 public:
  explicit CpuFrames(const Engine& engine) : engine_(engine) {}

  void for_each(int width, int height, const frame_steps::Any& step, double* sum) override {
    constexpr int places_per_task = 1 << 13;
    const std::vector<std::int64_t> parts =
        engine_.map_ranges(height, ceil_div(places_per_task, width), [&](int top, int bottom) {
          return std::visit([&](const auto& take) { return take_rows(take, width, top, bottom); },
                            step);
        });
    if (sum != nullptr) *sum = std::accumulate(parts.begin(), parts.end(), 0.0);
  }

 private:
  Engine engine_;
};

}  // namespace

std::shared_ptr<FrameKernels> make_cpu_frames(const Engine& engine) {
  return std::make_shared<CpuFrames>(engine);
}

}  // namespace gapless

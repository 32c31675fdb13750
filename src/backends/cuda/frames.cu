#include "backends/cuda/frames.cuh"

#include "backends/cuda/reduce.cuh"
#include "kernels/frames.hpp"

namespace gapless::cuda {
namespace {

template <class Step>
__global__ void take_pixels(Step step, int width, int places, Meeting meeting, double* sum) {
  await_turn();
  int count = 0;
  for (int place = thread_in_grid(); place < places; place += threads_in_grid()) {
    count += step(place % width, place / width);
  }
  double total[1] = {static_cast<double>(count)};
  if (sum != nullptr && across_grid(meeting, total)) *sum = total[0];
}

class GpuFrames final : public FrameKernels {
 public:
  explicit GpuFrames(Gpu& gpu) : gpu_(gpu) {}

  void for_each(int width, int height, const frame_steps::Any& step, double* sum) override {
    const int places = width * height;
    const Grid grid = gpu_.striding(places);
    const Meeting meeting = gpu_.meeting(grid.blocks);
    std::visit(
        [&]<class Step>(const Step& take) {
          gpu_.launch(take_pixels<Step>, grid, take, width, places, meeting, sum);
        },
        step);
  }

 private:
  Gpu& gpu_;
};

}  // namespace

std::shared_ptr<FrameKernels> make_frames(Gpu& gpu) {
  return std::make_shared<GpuFrames>(gpu);
}

}  // namespace gapless::cuda

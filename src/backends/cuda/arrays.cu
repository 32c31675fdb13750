#include "backends/cuda/arrays.cuh"

#include "backends/cuda/product.cuh"
#include "backends/cuda/reduce.cuh"

namespace gapless::cuda {
namespace {

template <class Step>
__global__ void take_steps(Step step, std::int64_t size, int columns, Meeting meeting,
                           double* sum) {
  await_turn();
  float part = 0;
  for (auto index = thread_in_grid(); index < size; index += threads_in_grid()) {
    const std::int64_t row = index / columns;
    part += step({row, static_cast<int>(index - row * columns), index});
  }
  double total[1] = {part};
  if (sum != nullptr && across_grid(meeting, total)) *sum = total[0];
}

/// Calls `use` with the operand whose lines are the rows of `matrix`.
template <class Use>
void with_rows_of(const Oriented& matrix, Use use) {
  const Array& stored = matrix.array;
  if (matrix.is_transposed) {
    use(AcrossLines<float>{stored.data, stored.columns, stored.columns});
  } else {
    use(AlongLines<float>{stored.data, stored.rows, stored.columns});
  }
}

class GpuArrays final : public ArrayKernels {
 public:
  explicit GpuArrays(Gpu& gpu) : gpu_(gpu) {}

  void for_each(std::int64_t rows, int columns, const steps::Any& step, double* sum) override {
    std::visit([&](const auto& chosen) { take(rows, columns, chosen, sum); }, step);
  }

  void multiply(const Oriented& left, const Oriented& right, const Array& product) override {
    const std::int64_t depth = left.columns();
    with_rows_of(left, [&](const auto& a) {
      with_rows_of(transposed(right), [&](const auto& b) {
        if (depth <= 512 || product_tiles(a, b) >= gpu_.multiprocessors()) {
          return assign_product(gpu_, a, b, depth, product.data);
        }
        gpu_.zero(product.data, product.size() * sizeof(float));
        add_product<float>(gpu_, a, b, depth, product.data);
      });
    });
  }

  void transform(const Hartley& hartley, const Array& from, const Array& to) override {
    cuda::transform(gpu_, hartley, from, to);
  }

  void inverse_roots(const Array& squares, const Array& roots) override {
    cuda::inverse_roots(gpu_, squares, roots);
  }

 private:
  template <class Step>
  void take(std::int64_t rows, int columns, const Step& step, double* sum) {
    const Grid grid = gpu_.striding(ceil_div(rows * columns, 2));
    gpu_.launch(take_steps<Step>, grid, step, rows * columns, columns, gpu_.meeting(grid.blocks),
                sum);
  }

  template <class T>
  void take(std::int64_t /*rows*/, int /*columns*/, const steps::MaskStrips<T>& step,
            double* /*sum*/) {
    mask_strips(gpu_, step);
  }

  Gpu& gpu_;
};

}  // namespace

std::unique_ptr<ArrayKernels> make_arrays(Gpu& gpu) {
  return std::make_unique<GpuArrays>(gpu);
}

}  // namespace gapless::cuda

// Passes over dense cells, at three accuracies.
//
//   coarse   The cells are packed in half precision once, and the fused pass does the rest.
//   refined  Residuals are found in full precision and packed in place of the cells. Rounding
//            them costs a share of the residual and not of the value, as in iterative refinement.
//   full     Weights are found a panel of rows at a time, and multiplied in full precision.
#include "backends/cuda/dense_weights.cuh"
#include "backends/cuda/half_pass.cuh"
#include "backends/cuda/product.cuh"
#include "backends/cuda/shard.cuh"

namespace gapless::cuda {
namespace {

template <class T>
struct MaskedVectors {
  struct Operand {
    static constexpr bool depth_is_contiguous = false;
    const T* values;
    std::int64_t stride;
    std::int64_t depth;
    Lines<T> other;

    [[nodiscard]] __device__ const T* address(std::int64_t place, std::int64_t index) const {
      return place < other.width && !isnan(values[index * stride]) ? other[index] + place : nullptr;
    }
  };

  DenseCells<T> cells;
  Pass<T> pass;

  [[nodiscard]] __device__ Operand of(std::int64_t line) const {
    return pass.side == Side::rows
               ? Operand{cells.values + line * cells.columns, 1, cells.columns, pass.other}
               : Operand{cells.values + line, cells.columns, cells.rows, pass.other};
  }
};

template <class T>
class DenseShard final : public ShardKernels<T> {
  static constexpr int block = HalfCells::block;

 public:
  DenseShard(Gpu& gpu, const DenseCells<T>& cells) : gpu_(gpu), cells_(cells), half_pass_(gpu) {}

  void add_survey(Survey* survey) override {
    add_survey_of(gpu_, cells_.values, cells_.rows * cells_.columns, survey);
  }

  void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                    StepTotals* totals) override {
    if (!uses_half(pass)) return add_in_panels(pass, own, gradient, totals);
    const bool is_coarse = pass.accuracy == PassAccuracy::coarse;
    pack(pass, is_coarse ? Lines<T>{} : own, scale_for(pass.magnitude));
    half_pass_.prepare(pass);
    half_pass_.add(packed_, is_coarse && own.data ? Weights::residuals : Weights::cells, own,
                   gradient, totals);
  }

  void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) override {
    if (!uses_half(pass)) return add_in_panels(pass, direction, product, nullptr);
    if (halves_.size() == 0) {  // The shard has come anew since the gradient. Only holes matter.
      pack(pass, {}, 0);
      half_pass_.prepare(pass);
    }
    half_pass_.add(packed_, Weights::estimates, direction, product, nullptr);
  }

  void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                           T* matrices) override {
    add_normal_matrices_of(gpu_, MaskedVectors<T>{cells_, pass}, pass, first, count, matrices);
  }

 private:
  // Padding would make the packed copy of a thin matrix larger than the matrix.
  [[nodiscard]] bool uses_half(const Pass<T>& pass) const {
    return pass.accuracy != PassAccuracy::full && HalfPass<T>::is_offered(gpu_, pass.other.width) &&
           std::min(cells_.rows, cells_.columns) >= HalfCells::tile;
  }

  [[nodiscard]] std::int64_t blocks_in(std::int64_t rows) const {
    return ceil_div(rows, block) * ceil_div(cells_.columns, block);
  }

  static Estimates<T> estimates(const Pass<T>& pass, Lines<T> own, std::int64_t first_row) {
    if (own.data == nullptr) return {};
    const Lines<T> left = pass.side == Side::rows ? own : pass.other;
    const Lines<T> right = pass.side == Side::rows ? pass.other : own;
    return {{left[first_row], left.count - first_row, left.width},
            {right.data, right.count, right.width},
            pass.used};
  }

  /// Packs the residuals of `own`, or the values if it has no data.
  void pack(const Pass<T>& pass, Lines<T> own, double scale) {
    if (own.data == nullptr && holds_values_ && packed_.scale == scale) return;
    const std::int64_t blocks = blocks_in(cells_.rows);
    if (halves_.size() == 0) halves_ = Buffer<__half>(gpu_, blocks * block * block);
    packed_ = {halves_.data(), 2 * ceil_div(cells_.columns, block), scale};
    holds_values_ = own.data == nullptr;
    if (holds_values_) {
      gpu_.launch(pack_cells<T>, {4 * blocks, 4 * HalfCells::tile}, cells_, packed_);
    } else {
      gpu_.launch(pack_residuals<T>, CellTile<T>::grid(blocks), cells_, estimates(pass, own, 0),
                  packed_);
    }
  }

  void add_in_panels(const Pass<T>& pass, Lines<T> own, Lines<T> sums, StepTotals* totals) {
    constexpr std::int64_t least_cells = 1 << 22;
    const std::int64_t stride = round_up(cells_.columns, 4);
    const std::int64_t panel_rows = std::min(
        cells_.rows, round_up(std::max(cells_.rows / 8, ceil_div(least_cells, stride)), block));
    if (panel_.size() == 0) panel_ = Buffer<T>(gpu_, panel_rows * stride);
    const int width = sums.width;
    for (std::int64_t top = 0; top < cells_.rows; top += panel_rows) {
      const DenseCells<T> part{cells_.values + top * cells_.columns,
                               std::min(panel_rows, cells_.rows - top), cells_.columns};
      const std::int64_t blocks = blocks_in(part.rows);
      gpu_.launch(weigh_panel<T>, CellTile<T>::grid(blocks), part, estimates(pass, own, top),
                  panel_.data(), stride, gpu_.meeting(blocks), totals);
      if (pass.side == Side::rows) {
        add_product<T>(gpu_, AlongLines<T>{panel_.data(), part.rows, stride},
                       AcrossLines<T>{pass.other.data, width, width}, part.columns, sums[top]);
      } else {
        add_product<T>(gpu_, AcrossLines<T>{panel_.data(), part.columns, stride},
                       AcrossLines<T>{pass.other[top], width, width}, part.rows, sums.data);
      }
    }
  }

  Gpu& gpu_;
  DenseCells<T> cells_;
  HalfPass<T> half_pass_;
  Buffer<__half> halves_;
  HalfCells packed_{};
  bool holds_values_ = false;
  Buffer<T> panel_;
};

}  // namespace

template <class T>
std::unique_ptr<ShardKernels<T>> open_shard(Gpu& gpu, const DenseCells<T>& cells) {
  return std::make_unique<DenseShard<T>>(gpu, cells);
}

template std::unique_ptr<ShardKernels<float>> open_shard(Gpu&, const DenseCells<float>&);
template std::unique_ptr<ShardKernels<double>> open_shard(Gpu&, const DenseCells<double>&);

}  // namespace gapless::cuda

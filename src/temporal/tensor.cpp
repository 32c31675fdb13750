// Folded into series by day by slot, a table with a period is near low rank in all three ways.
// It is completed under a truncated nuclear norm, by the alternating direction method of
// multipliers: shrink the singular values of each unfolding, reconcile the three, lower the
// threshold, repeat. This is the model known as LRTC-TNN.
//
// No unfolding is ever decomposed. Each keeps a basis, and takes one step of orthogonal iteration
// for each step of the method. That is enough to follow singular vectors that move so slowly, and
// it is all matrix products, at a cost that is linear in the size of the table.
#include "temporal/tensor.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/progress.hpp"
#include "kernels/array_buffer.hpp"
#include "temporal/simple.hpp"

namespace gapless::temporal {
namespace {

constexpr std::uint64_t basis_stream = 0x74656e73;
constexpr int widest_basis = 64;
constexpr double free_share = 0.17;  // Of each mode's singular values: the truncation of the norm.
// Relative to the size of the tensor.
constexpr double first_threshold = 0.6;
constexpr double last_threshold = 0.0018;

/// One way of laying the tensor out as a matrix, with one row for each index of a mode.
class Unfolding {
 public:
  /// `input` and `shrunken` hold that matrix, or its transpose. Only `size` rows are not padding,
  /// and it has `singular_count` singular values.
  Unfolding(Device& device, const Oriented& input, const Array& shrunken, int size,
            int singular_count, float* share_outside, const Random& random)
      : kernels_(device.arrays()),
        input_(input),
        shrunken_(shrunken),
        singular_count_(singular_count),
        rank_(std::min(singular_count, widest_basis)),
        width_(static_cast<int>(round_up(rank_, 16))),
        share_outside_(share_outside),
        basis_(device, input.rows(), width_),
        weighted_(device, input.rows(), width_),
        image_(device, input.rows(), width_),
        coordinates_(input.is_transposed ? ArrayBuffer(device, input.columns(), width_)
                                         : ArrayBuffer(device, width_, input.columns())),
        gram_(device, width_, width_),
        root_(device, width_, width_),
        all_squares_(device, 1) {
    image_.zero();
    kernels_.for_each(image_.slice(0, size), steps::WhiteNoise{random, rank_, image_.data});
    // A heavy diagonal keeps the random start well conditioned.
    kernels_.for_each(
        image_.slice(0, rank_),
        steps::Scale{image_.data, image_.data, 1, 4 * std::sqrt(static_cast<float>(size))});
    orthonormalise();
  }

  /// Leaves the shrunken matrix as `shrunken` plus `share_outside` of the input.
  void shrink(float threshold) {
    const Oriented coordinates(coordinates_, input_.is_transposed);
    multiply(transposed(basis_), input_, coordinates);
    kernels_.multiply(input_, transposed(coordinates), image_);
    kernels_.multiply(transposed(basis_), image_, gram_);
    if (rank_ < singular_count_) {
      kernels_.for_each(input_.array, steps::Dot{input_.array.data, input_.array.data},
                        all_squares_.data());
      kernels_.for_each(1, 1,
                        steps::ShareOutside{all_squares_.data(), gram_.data, width_,
                                            singular_count_ - rank_, threshold, share_outside_},
                        nullptr);
    }
    const int free = static_cast<int>(std::ceil(free_share * singular_count_));
    kernels_.for_each(basis_, steps::ShrinkBasis{basis_.data, gram_.data, width_, free, threshold,
                                                 share_outside_, weighted_.data, image_.data});
    multiply(weighted_, coordinates, {shrunken_, input_.is_transposed});
    orthonormalise();
  }

 private:
  void multiply(const Oriented& left, const Oriented& right, const Oriented& product) {
    if (product.is_transposed)
      return kernels_.multiply(transposed(right), transposed(left), product.array);
    kernels_.multiply(left, right, product.array);
  }

  /// Twice, since once leaves vectors askew where the matrix has a lower rank than the basis, as
  /// with repeated series. The strongest direction would then count several times, and run off.
  void orthonormalise() {
    orthonormalise(image_, weighted_);
    orthonormalise(weighted_, basis_);
  }

  void orthonormalise(const Array& from, const Array& to) {
    kernels_.multiply(transposed(from), from, gram_);
    kernels_.inverse_roots(gram_, root_);
    kernels_.multiply(from, root_, to);
  }

  ArrayKernels& kernels_;
  Oriented input_;
  Array shrunken_;
  int singular_count_;
  int rank_;
  int width_;
  float* share_outside_;
  ArrayBuffer basis_;
  ArrayBuffer weighted_;
  ArrayBuffer image_;
  ArrayBuffer coordinates_;
  ArrayBuffer gram_;
  ArrayBuffer root_;
  Buffer<double> all_squares_;
};

/// Returns the completed tensor. Both arrays have a row for each slot of each day.
ArrayBuffer complete(const Context& context, Device& device, const Array& known, ArrayBuffer filled,
                     int series, int period, int iterations) {
  ArrayKernels& kernels = device.arrays();
  const int days = static_cast<int>(known.rows / period);
  const int width = static_cast<int>(known.columns);
  std::array<ArrayBuffer, 3> inputs;
  std::array<ArrayBuffer, 3> shrunken;
  for (int mode = 0; mode < 3; ++mode) {
    (inputs[mode] = ArrayBuffer(device, known.rows, width)).zero();
    (shrunken[mode] = ArrayBuffer(device, known.rows, width)).zero();
  }
  Buffer<float> shares_outside(device, 3);
  shares_outside.zero();
  const auto unfold = [&](int mode, int size) {
    const auto shaped = [&](const Array& array) {
      return mode == 0 ? array : Array{array.data, size, array.size() / size};
    };
    const auto singular_count =
        static_cast<int>(std::min<std::int64_t>(size, series * known.rows / size));
    return Unfolding(device, {shaped(inputs[mode]), mode == 0}, shaped(shrunken[mode]), size,
                     singular_count, shares_outside.data() + mode,
                     Random(context.seed, basis_stream + mode));
  };
  std::array unfoldings{unfold(0, series), unfold(1, days), unfold(2, period)};

  const auto decay =
      static_cast<float>(std::pow(last_threshold / first_threshold, 1.0 / iterations));
  const steps::Reconcile reconcile{known.data,
                                   filled.data,
                                   {inputs[0].data, inputs[1].data, inputs[2].data},
                                   {shrunken[0].data, shrunken[1].data, shrunken[2].data},
                                   shares_outside.data(),
                                   days,
                                   period,
                                   width,
                                   decay};
  // With nothing shrunken yet, this lays the first guess out for each mode.
  kernels.for_each(known, reconcile);
  const Buffer<double> squares(device, 1);
  kernels.for_each(known, steps::Dot{filled.data, filled.data}, squares.data());
  auto threshold = static_cast<float>(first_threshold * std::sqrt(squares.download()[0]));
  for (int iteration = 0; iteration < iterations && threshold > 0; ++iteration) {
    check_stop(context);
    threshold *= decay;
    for (Unfolding& unfolding : unfoldings) unfolding.shrink(threshold);
    kernels.for_each(known, reconcile);
  }
  return filled;
}

/// The steps that no series knows, and that the tensor cannot settle. It needs known steps of the
/// same period nearby, and many more pairs of a series and a period than slots. Without them it
/// draws such steps towards 0.
std::vector<std::int64_t> unsettled_steps(const Panel& known, int period) {
  const bool is_thin = known.series * (known.steps / period) < 4 * period;
  const auto is_empty = [&](std::int64_t step) {
    std::int64_t series = 0;
    while (series < known.series && std::isnan(known[series][step])) ++series;
    return series == known.series;
  };
  std::vector<std::int64_t> steps;
  for (std::int64_t first = 0, end = 0; first < known.steps; first = ++end) {
    while (end < known.steps && is_empty(end)) ++end;
    if (!is_thin && 2 * (end - first) <= period) continue;
    for (std::int64_t step = first; step < end; ++step) steps.push_back(step);
  }
  return steps;
}

/// Those steps take the seasonal line.
void bridge_blackouts(int threads, const Panel& known, int period, Panel& estimates) {
  const std::vector<std::int64_t> steps = unsettled_steps(known, period);
  if (steps.empty()) return;
  parallel_for(threads, known.series, [&](std::int64_t series) {
    std::vector<float> line(known[series].begin(), known[series].end());
    interpolate_about(line, median_profile(line, period, 0));
    for (const std::int64_t step : steps) estimates[series][step] = line[step];
  });
}

}  // namespace

Panel complete_tensor(const Context& context, Device& device, const Panel& known,
                      std::span<const float> weights, int period, Power power, bool is_fast) {
  const int threads = thread_count(context);
  Panel given(known.series, round_up(known.steps, period));
  Panel guess = given;
  // A tensor of size about 1 keeps the fourth powers in its Gram matrices within range.
  const float unit = 1 / std::sqrt(static_cast<float>(given.values.size()));
  parallel_for(threads, known.series, [&](std::int64_t series) {
    double count = 0;
    double sum = 0;
    std::ranges::transform(known[series], given[series].begin(), [&](float value) {
      const float scaled = unit * raised(value * weights[series], power);
      count += std::isnan(value) ? 0 : 1;
      sum += std::isnan(value) ? 0 : scaled;
      return scaled;
    });
    std::ranges::replace_copy_if(given[series], guess[series].begin(), steps::is_hole,
                                 static_cast<float>(sum / std::max(count, 1.0)));
  });
  const int width = known.width();
  const std::vector<float> filled =
      complete(context, device, ArrayBuffer(device, steps_first(threads, given), width),
               ArrayBuffer(device, steps_first(threads, guess), width),
               static_cast<int>(known.series), period, is_fast ? 25 : 50)
          .download();
  Panel estimates(known.series, known.steps);
  for_each_transposing(threads, known.series, known.steps, [&](auto series, auto step) {
    estimates[series][step] =
        lowered(filled[step * width + series] / unit, power) / weights[series];
  });
  bridge_blackouts(threads, known, period, estimates);
  return estimates;
}

}  // namespace gapless::temporal

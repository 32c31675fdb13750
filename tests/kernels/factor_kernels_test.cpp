#include <Eigen/Core>

#include "kernels/workbench.hpp"

namespace gapless::testing {
namespace {

Unknowns with_offsets(int used) {
  return {used - 2, used, used - 2, 0.5, 0.25};
}

template <class T>
std::vector<double> widened(const Buffer<T>& buffer) {
  const std::vector<T> values = buffer.download();
  return {values.begin(), values.end()};
}

/// Random lines in every role of a descent.
template <class T>
struct RandomDescent {
  RandomDescent(Device& device, std::int64_t count, int used)
      : own(device, count, used, 1),
        gradient(device, count, used, 2),
        direction(device, count, used, 3, 0.1),
        product(device, count, used, 4, 0.1),
        searches(device, count),
        totals(zeros<StepTotals>(device, 1)),
        descent{own.lines(),
                gradient.lines(),
                direction.lines(),
                product.lines(),
                searches.data(),
                with_offsets(used),
                1.25} {}

  RandomLines<T> own, gradient, direction, product;
  Buffer<LineSearch> searches;
  Buffer<StepTotals> totals;
  Descent<T> descent;
};

template <class T>
void compare_products(Device& tested, std::int64_t count, int used) {
  expect_as_reference(tested, rounding<T>, [&](Device& device) {
    LowRankKernels<T>& kernels = device.low_rank<T>();
    const RandomLines<T> factor(device, count, used, 1);
    const RandomLines<T> product(device, count, used, 2);
    const int width = factor.lines().width;
    const auto gram = zeros<double>(device, width * width);
    const Buffer<T> inverse(device, gram.size());
    kernels.set_noise(factor.lines(), {Random(3, 4), 1, used - 1, 0.01, 2});
    kernels.add_scaled(factor.lines(), -0.5, product.lines());
    kernels.add_gram(factor.lines(), gram.data());
    kernels.add_gram(product.lines(), gram.data());
    kernels.invert(gram.data(), width, with_offsets(used), inverse.data());
    kernels.multiply(factor.lines(), inverse.data(), product.lines());
    return Results{factor.download(), gram.download(), widened(inverse), product.download()};
  });
}

template <class T>
void compare_conjugate_steps(Device& tested, int used) {
  expect_as_reference(tested, 10 * rounding<T>, [&](Device& device) {
    LowRankKernels<T>& kernels = device.low_rank<T>();
    const RandomDescent<T> state(device, 300, used);
    const Descent<T>& descent = state.descent;
    const int width = descent.own.width;
    const auto multiply_by_gram = [&](Lines<T> lines, std::uint64_t seed, Lines<T> product) {
      const RandomLines<T> factor(device, 20 * used, used, seed, 1 / std::sqrt(20 * used));
      const auto gram = zeros<double>(device, width * width);
      kernels.add_gram(factor.lines(), gram.data());
      const std::vector<double> host = gram.download();
      kernels.multiply(lines, Buffer<T>(device, std::vector<T>(host.begin(), host.end())).data(),
                       product);
    };
    const auto precondition = [&](Lines<T> product) {
      multiply_by_gram(descent.gradient, 5, product);
    };
    kernels.add_ridge_gradient(descent);
    precondition(descent.direction);
    for (const bool is_first : {true, false}) {
      if (!is_first) kernels.turn(descent);
      multiply_by_gram(descent.direction, 6, descent.product);
      kernels.advance(descent, is_first);
      precondition(descent.product);
    }
    kernels.conclude(descent, state.totals.data());
    const StepTotals totals = state.totals.download()[0];
    return Results{state.own.download(),
                   state.gradient.download(),
                   state.direction.download(),
                   {totals.gain},
                   {totals.leftover}};
  });
}

template <class T>
void compare_exact_steps(Device& tested, std::int64_t count, int used) {
  expect_as_reference(tested, rounding<T>, [&](Device& device) {
    const RandomDescent<T> state(device, count, used);
    const int width = state.descent.own.width;
    // Heavy diagonals make them positive definite.
    std::vector<T> host = normal_matrix<T>(count * used, width, 5).values;
    for (std::int64_t index = 0; index < std::ssize(host); ++index) {
      host[index] *= index % width < used ? 0.2 / std::sqrt(used) : 0;
      if (index % width == index / width % used) host[index] += 1;
    }
    const Buffer<T> matrices(device, host);
    device.low_rank<T>().step_exactly(state.descent, matrices.data(), state.totals.data());
    return Results{state.own.download(), {state.totals.download()[0].gain}};
  });
}

using FactorKernelsTest = OnBackEnd;

TEST_P(FactorKernelsTest, ProductsAndInversesMatchTheReference) {
  for (const int used : {3, 32, 43, 166}) {
    compare_products<float>(device(), 1001, used);
    compare_products<double>(device(), 1001, used);
  }
}

TEST_P(FactorKernelsTest, ConjugateStepsMatchTheReference) {
  for (const int used : {5, 43, 100}) {
    compare_conjugate_steps<float>(device(), used);
    compare_conjugate_steps<double>(device(), used);
  }
}

TEST_P(FactorKernelsTest, ExactStepsMatchTheReference) {
  for (const int used : {2, 16, 43, 250}) {
    compare_exact_steps<float>(device(), 1000 / used, used);
    compare_exact_steps<double>(device(), 1000 / used, used);
  }
}

TEST_P(FactorKernelsTest, AnExactStepLeavesALineWithoutCellsAlone) {
  RandomDescent<float> state(device(), 5, 7);
  state.descent.unknowns = {7, 7};
  const std::vector<double> before = state.own.download();
  const auto matrices = zeros<float>(device(), 5 * 7 * width_unit);
  device().low_rank<float>().step_exactly(state.descent, matrices.data(), state.totals.data());
  EXPECT_EQ(state.own.download(), before);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, FactorKernelsTest, all_back_ends(), back_end_name);

TEST(Reference, InvertsTheGramMatrixWithItsRidge) {
  constexpr int width = 32;
  const auto device = open_reference_device();
  const RandomLines<double> factor(*device, 100, width, 1);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(width, width);
  Eigen::MatrixXd inverse(width, width);
  device->low_rank<double>().add_gram(factor.lines(), gram.data());
  device->low_rank<double>().invert(gram.data(), width, {width, width, -1, 2}, inverse.data());

  const Eigen::MatrixXd transposed = Eigen::Map<Eigen::MatrixXd>(factor.lines().data, width, 100);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(width, width);
  const Eigen::MatrixXd expected = transposed.lazyProduct(transposed.transpose()) + 2 * identity;
  EXPECT_LT((expected.lazyProduct(inverse) - identity).norm(), 1e-9);
}

}  // namespace
}  // namespace gapless::testing

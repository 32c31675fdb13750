#include <numbers>
#include <numeric>

#include "kernels/arrays.hpp"
#include "kernels/workbench.hpp"

namespace gapless::testing {
namespace {

struct RandomArray : RandomLines<float> {
  RandomArray(Device& device, std::int64_t rows, int columns, std::uint64_t seed)
      : RandomLines(device, rows, columns, seed), array{lines().data, rows, lines().width} {}

  Array array;
};

using ArrayKernelsTest = OnBackEnd;

TEST_P(ArrayKernelsTest, ProductsMatchTheReferenceInEachOrientation) {
  for (const auto& shape : {std::array{16, 16, 16}, {304, 144, 112}, {32, 2512, 48}}) {
    for (const int turns : {0, 1, 2, 3}) {
      expect_as_reference(device(), rounding<float>, [&](Device& device) {
        const auto [rows, depth, columns] = shape;
        const bool turns_left = turns % 2 == 1;
        const bool turns_right = turns / 2 == 1;
        const RandomArray left(device, turns_left ? depth : rows, turns_left ? rows : depth, 1);
        const RandomArray right(device, turns_right ? columns : depth,
                                turns_right ? depth : columns, 2);
        const RandomArray product(device, rows, columns, 3);
        device.arrays().multiply({left.array, turns_left}, {right.array, turns_right},
                                 product.array);
        const RandomArray odd(device, 37, columns, 4);
        const RandomArray gram(device, columns, columns, 5);
        device.arrays().multiply(transposed(odd.array), odd.array, gram.array);
        return Results{product.download(), gram.download()};
      });
    }
  }
}

TEST_P(ArrayKernelsTest, HartleyTransformsMatchTheDefinition) {
  for (const std::vector<int>& radices :
       {std::vector<int>{}, {2}, {4, 4, 2, 3}, {3, 5, 7}, {4, 23}}) {
    const int rows = std::accumulate(radices.begin(), radices.end(), 1, std::multiplies{});
    std::vector<float> roots;
    std::vector<std::int32_t> order;
    for (int index = 0; index < rows; ++index) {
      const double angle = -2 * std::numbers::pi * index / rows;
      roots.insert(roots.end(), {float(std::cos(angle)), float(std::sin(angle))});
      order.push_back((11 * index + 1) % rows);
    }
    expect_as_reference(device(), rounding<float>, [&](Device& device) {
      const Buffer<float> device_roots(device, roots);
      const Buffer<std::int32_t> device_order(device, order);
      const RandomArray from(device, rows, 64, 1);
      const RandomArray weights(device, rows, 64, 2);
      const RandomArray to(device, rows, 64, 3);
      Results results;
      for (const bool is_to_waves : {true, false}) {
        for (const float* weight : std::array<const float*, 2>{weights.array.data, nullptr}) {
          device.arrays().transform(
              {radices, device_roots.data(), device_order.data(), weight, is_to_waves}, from.array,
              to.array);
          results.push_back(to.download());
        }
      }
      return results;
    });
  }
}

TEST_P(ArrayKernelsTest, InverseRootsMatchTheReferenceAndSkipEmptyPlaces) {
  for (const int used : {5, 48, 150}) {
    expect_as_reference(device(), rounding<float>, [&](Device& device) {
      const RandomArray samples(device, 800, used, 1);
      const std::int64_t size = samples.array.columns;
      const RandomArray squares(device, 2 * size, used, 2);
      const RandomArray roots(device, 2 * size, used, 3);
      for (const int half : {0, 1}) {
        const Array part = samples.array.slice(400 * half, 400);
        device.arrays().multiply(transposed(part), part, squares.array.slice(half * size, size));
      }
      device.arrays().inverse_roots(squares.array, roots.array);
      return Results{roots.download()};
    });
  }
}

TEST_P(ArrayKernelsTest, StepsVisitEachPlaceOnceAndAreSummed) {
  expect_as_reference(device(), rounding<float>, [&](Device& device) {
    const RandomArray from(device, 1001, 48, 1);
    const RandomArray to(device, 1001, 48, 2);
    const Buffer<double> sum(device, 1);
    device.arrays().for_each(from.array, steps::WhiteNoise{Random(1, 2), 40, from.array.data});
    device.arrays().for_each(to.array, steps::AddScaled{from.array.data, to.array.data, 2});
    device.arrays().for_each(to.array, steps::Scale{to.array.data, to.array.data, 0.5, 3});
    device.arrays().for_each(to.array, steps::Dot{from.array.data, to.array.data}, sum.data());
    return Results{to.download(), sum.download()};
  });
}

INSTANTIATE_TEST_SUITE_P(BackEnds, ArrayKernelsTest, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing

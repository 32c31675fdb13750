// Every walk of every back end, against the reference's plain loop.
#include <cmath>
#include <cstring>

#include "backends/reference/reference.hpp"
#include "core/random.hpp"
#include "kernels/mapping.hpp"
#include "mapping/device_mapping.hpp"
#include "mapping/tile_plan.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

constexpr std::array all_operators = {Operator::sum, Operator::min, Operator::max, Operator::mean,
                                      Operator::count};
constexpr Random draws(8, 0);

/// One rule in 50 is empty.
std::vector<std::int32_t> random_targets(std::int64_t count, std::int32_t targets, double power) {
  std::vector<std::int32_t> to(count);
  for (std::int64_t at = 0; at < count; ++at) {
    to[at] = draws.bits(3 * at) % 50 == 0
                 ? no_target
                 : static_cast<std::int32_t>(std::pow(draws.uniform(3 * at + 1), power) * targets);
  }
  return to;
}

/// With holes. Floats are small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> random_values(std::int64_t count) {
  const std::int64_t range = std::is_integral_v<T> ? std::int64_t{1} << 44 : 16;
  std::vector<T> values(count);
  for (std::int64_t at = 0; at < count; ++at) {
    const auto bits = static_cast<std::int64_t>(draws.bits(3 * at + 2) >> 1);
    values[at] = bits % 7 == 0 ? folds::hole<T>() : static_cast<T>(bits % (2 * range) - range);
  }
  return values;
}

template <class T>
std::vector<T> mapped(Device& device, const Rules& rules, const std::vector<T>& values, Walk walk) {
  const std::int64_t vectors = std::ssize(values) / rules.sources;
  const Buffer<T> input(device, values);
  const Buffer<T> results(device, vectors * rules.targets);
  DeviceMapping(device, 2, rules, value_type<T>, walk).apply(input.data(), results.data(), vectors);
  return results.download();
}

template <class T>
bool same_bytes(const std::vector<T>& left, const std::vector<T>& right) {
  return std::ranges::equal(std::as_bytes(std::span(left)), std::as_bytes(std::span(right)));
}

class Walks : public OnBackEnd {
 protected:
  template <class T>
  void expect_as_reference(const Rules& rules, std::int64_t vectors,
                           std::initializer_list<Walk> walks) {
    const std::vector<T> values = random_values<T>(vectors * rules.sources);
    const std::vector<T> expected = mapped(*open_reference_device(), rules, values, Walk::fastest);
    for (const Walk walk : walks) {
      EXPECT_TRUE(same_bytes(mapped(device(), rules, values, walk), expected))
          << "walk " << int(walk) << ", type " << int(value_type<T>) << ", operator "
          << int(rules.operators[0]) << ", " << rules.targets << " targets";
    }
  }

  void expect_all_as_reference(const Rules& rules, std::int64_t vectors) {
    const auto walks = {Walk::fastest, Walk::sorted, Walk::tiled, Walk::racy};
    expect_as_reference<float>(rules, vectors, walks);
    expect_as_reference<double>(rules, vectors, walks);
    expect_as_reference<std::int64_t>(rules, vectors, walks);
  }
};

TEST_P(Walks, AgreeOnEveryOperatorAndType) {
  for (const std::int32_t targets : {1, 300, 20'000}) {
    const auto to = random_targets(30'001, targets, 4);  // The second vector is not aligned.
    for (const Operator& op : all_operators) {
      expect_all_as_reference({std::ssize(to), targets, to, {}, {}, {&op, 1}}, 2);
    }
  }
}

TEST_P(Walks, AgreeOnWeightsLevelsAndMixedOperators) {
  constexpr std::int32_t sources = 5000;
  constexpr std::int32_t per_level = 200;
  const auto to = random_targets(6000, 3 * per_level, 3);
  std::vector<std::int32_t> from(to.size());
  std::vector<double> weights(to.size());
  for (std::size_t rule = 0; rule < to.size(); ++rule) {
    const std::int32_t below = std::max(to[rule], 0) / per_level * per_level;
    const auto draw = static_cast<std::int32_t>(draws.bits(~rule) >> 34);
    from[rule] = below > 0 && draw % 3 == 0 ? sources + draw / 3 % below : draw % sources;
    weights[rule] = draw % 7 - 3;
  }
  // A mean is no whole number, so only the last level has any.
  std::vector<Operator> operators(std::size_t{3} * per_level);
  for (std::size_t target = 0; target < operators.size(); ++target) {
    const Operator op = all_operators[target % all_operators.size()];
    operators[target] =
        op == Operator::mean && target < std::size_t{2} * per_level ? Operator::sum : op;
  }
  for (std::size_t rule = 0; rule < to.size(); ++rule) {
    if (operators[std::max(to[rule], 0)] == Operator::mean) weights[rule] += 3;
  }
  expect_all_as_reference({sources, 3 * per_level, to, from, weights, operators}, 3);
}

TEST_P(Walks, AgreeWhereValuesAreExchangedAndBinned) {
  const TileLimits limits = device().mapping().tile_limits();
  if (limits.workers == 0) GTEST_SKIP() << "this GPU has no bulk copies";
  const std::int64_t count = std::int64_t{limits.workers} * 33'000 + 3;  // Five steps of float32.
  const std::int32_t targets = limits.workers * 3000;
  for (const auto& [power, op] : {std::pair(1, Operator::mean), std::pair(8, Operator::min)}) {
    const auto to = random_targets(count, targets, power);
    const Rules rules{count, targets, to, {}, {}, {&op, 1}};
    if (power == 1) {
      const auto plan = plan_tiles(2, rules, ValueType::float32, limits, count / 3);
      EXPECT_TRUE(plan && plan->shape.steps == 5);
    }
    expect_as_reference<float>(rules, 2, {Walk::tiled, Walk::racy});
    expect_as_reference<double>(rules, 1, {Walk::tiled, Walk::racy});
    expect_as_reference<std::int64_t>(rules, 1, {Walk::racy});
  }
}

TEST_P(Walks, KeepSmallValuesBesideLargeOnesAndRepeatTheirBytes) {
  const auto to = random_targets(400'000, 100, 2);
  std::vector<float> values(to.size());
  for (std::size_t at = 0; at < to.size(); ++at) {
    values[at] = static_cast<float>(draws.uniform(at) * (to[at] % 2 == 0 ? 1e20 : 1e-20));
  }
  const Rules rules{std::ssize(to), 100, to};
  const auto expected = mapped(*open_reference_device(), rules, values, Walk::fastest);
  for (const Walk walk : {Walk::fastest, Walk::tiled, Walk::racy}) {
    const auto found = mapped(device(), rules, values, walk);
    for (int target = 0; target < 100; ++target)
      EXPECT_NEAR(found[target] / expected[target], 1, 1e-5);
    EXPECT_TRUE(walk == Walk::racy || same_bytes(found, mapped(device(), rules, values, walk)));
  }
}

TEST_P(Walks, RefuseAStrayTargetAndAnOverflow) {
  const std::vector<std::int64_t> values = {INT64_MAX, 1, 1};
  for (const Walk walk : {Walk::fastest, Walk::sorted, Walk::racy}) {
    for (const std::int32_t last : {-2, 2, 1}) {
      const std::vector<std::int32_t> to = {1, 0, last};
      try {
        mapped(device(), {3, 2, to}, values, walk);
        ADD_FAILURE() << last;
      } catch (const Error& error) {
        EXPECT_TRUE(std::strstr(error.what(), last == 1 ? "target 1 is too large" : "rule 2 has"))
            << error.what();
      }
    }
  }
}

TEST_P(Walks, TakeNoRulesAtAll) {
  for (const Operator& op : all_operators) expect_all_as_reference({4, 3, {}, {}, {}, {&op, 1}}, 2);
}

// The CPU's kernels are the same for every instruction set.
INSTANTIATE_TEST_SUITE_P(BackEnds, Walks, ::testing::Values("baseline", "cuda"), back_end_name);

}  // namespace
}  // namespace gapless::testing

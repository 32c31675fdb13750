// What the public functions promise, on cases that can be worked out by hand.
#include "gapless/mapping.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

using Indices = std::vector<std::int32_t>;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
const Context on_cpu{.device = DeviceKind::cpu};

template <class T>
std::vector<T> map_once(const Rules& rules, const std::vector<T>& values,
                        const Context& context = on_cpu, bool is_racy = false) {
  std::vector<T> results(values.size() / rules.sources * rules.targets);
  map_values(context, rules, Vectors<T>{values, results}, is_racy);
  return results;
}

template <class T>
void expect_refusal(const Rules& rules, const std::vector<T>& values, const std::string& words) {
  try {
    map_once(rules, values);
    ADD_FAILURE() << "accepted: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::bad_input);
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
  }
}

TEST(Mapping, TellsValuesFromHolesFromNoRule) {
  const Indices to = {0, 0, 0, 1, no_target, 3};
  const Reals values = {4, NAN, -1, NAN, 100, -0.0};
  const std::vector<std::pair<Operator, Reals>> cases = {{Operator::sum, {3, NAN, 0, 0}},
                                                         {Operator::min, {-1, NAN, NAN, 0}},
                                                         {Operator::max, {4, NAN, NAN, 0}},
                                                         {Operator::mean, {1.5, NAN, NAN, 0}},
                                                         {Operator::count, {2, 0, 0, 1}}};
  for (const auto& [op, expected] : cases) {
    const Reals found = map_once({6, 4, to, {}, {}, {&op, 1}}, values);
    for (int at = 0; at < 4; ++at) {
      EXPECT_TRUE(found[at] == expected[at] || (std::isnan(found[at]) && std::isnan(expected[at])))
          << "operator " << int(op) << ", target " << at << ": " << found[at];
    }
  }
}

TEST(Mapping, FeedsTargetsFromTargetsInAnyOrder) {
  // Target 0 = max(target 1, 10 * target 2); 1 = a + 2 b; 2 = (a + 3 * target 1) / 4.
  const Indices from = {3, 4, 0, 1, 0, 3};
  const Indices to = {0, 0, 1, 1, 2, 2};
  const Reals weights = {1, 10, 1, 2, 0.5, 1.5};
  const std::vector<Operator> operators = {Operator::max, Operator::sum, Operator::mean};
  Mapping mapping(on_cpu, {2, 3, to, from, weights, operators});
  Reals results(6);
  mapping.apply(Vectors<double>{Reals{2, 3, -4, 1}, results});
  EXPECT_EQ(results, (Reals{65, 8, 6.5, -2, -2, -2.5}));
  std::vector<float> singles(3);
  mapping.apply(Vectors<float>{std::vector<float>{2, 3}, singles});
  EXPECT_EQ(singles, (std::vector<float>{65, 8, 6.5}));
  EXPECT_THROW(mapping.apply(Vectors<double>{Reals{1, 2, 3}, results}), Error);
}

TEST(Mapping, DividesAMeanByTheWeightsOfItsValues) {
  const Indices to = {0, 0, 0, 1};
  const Reals weights = {1, 3, 100, 0};
  const Operator mean = Operator::mean;
  EXPECT_EQ(map_once({4, 2, to, {}, weights, {&mean, 1}}, Integers{10, 20, integer_hole, 5}),
            (Integers{18, integer_hole}));
  const Reals found = map_once({4, 2, to, {}, weights, {&mean, 1}}, Reals{10, 20, NAN, 5});
  EXPECT_EQ(found[0], 17.5);
  EXPECT_TRUE(std::isnan(found[1]));
  expect_refusal({4, 2, to, {}, Reals{1, -1, 1, 1}, {&mean, 1}}, Reals(4), "rule 1 has a negative");
}

TEST(Mapping, NamesACycleAndWrongRules) {
  const Reals one = {1};
  expect_refusal({1, 4, Indices{0, 1, 2, 3, 1}, Indices{4, 0, 2, 3, 4}}, one, "1 -> 2 -> 3 -> 1");
  expect_refusal({1, 1, Indices{0}, Indices{1}}, one, "0 -> 0");
  expect_refusal({1, 1, Indices{0, 0}, Indices{0, 2}}, one, "rule 1 has the source 2");
  expect_refusal({1, 1, Indices{0}, {}, Reals{NAN}}, one, "finite");
  expect_refusal({1, 1, Indices{0, 0}}, one, "2 rules for 1 sources");
  EXPECT_THROW(Mapping(on_cpu, {1, 1, Indices{1}}), Error);
}

TEST(Mapping, IsExactOnIntegers) {
  const Indices to = {0, 0, 0};
  const Operator mean = Operator::mean;
  const Rules means{3, 1, to, {}, {}, {&mean, 1}};
  EXPECT_EQ(map_once({3, 1, to}, Integers{(1LL << 53) + 1, 1, 1, INT64_MAX, INT64_MAX, -INT64_MAX}),
            (Integers{(1LL << 53) + 3, INT64_MAX}));
  EXPECT_EQ(map_once(means, Integers{INT64_MAX, INT64_MAX, INT64_MAX, -1, -2, integer_hole, 0, 0, 1,
                                     integer_hole, integer_hole, integer_hole}),
            (Integers{INT64_MAX, -2, 0, integer_hole}));
  expect_refusal({3, 1, to, {}, Reals{1, 2, 1}}, Integers{0, INT64_MAX, 0}, "too large for int64");
  expect_refusal({3, 1, to, {}, Reals{1, 0.5, 1}}, Integers{2, 2, 2}, "whole weights");
}

TEST(Mapping, SumsFloatsPastTwoToThe24) {
  std::vector<float> values(1001, 1);
  values[0] = 1 << 24;
  EXPECT_EQ(map_once({1001, 1, Indices(1001)}, values)[0], (1 << 24) + 1000);
}

TEST(Mapping, GivesTheSameBytesAtAnyThreadCountAndInABatch) {
  constexpr std::int64_t sources = 600'000;
  const Random draws(1, 0);
  Indices to(sources);
  Reals values(3 * sources);
  for (std::size_t at = 0; at < values.size(); ++at) {
    to[at % sources] = static_cast<std::int32_t>(draws.bits(~at) % 50);
    values[at] = draws.uniform(at);
  }
  const Rules rules{sources, 50, to};
  const Reals expected = map_once(rules, values, {.device = DeviceKind::cpu, .threads = 1});
  for (const int threads : {2, 5}) {
    const Context context{.device = DeviceKind::cpu, .threads = threads};
    EXPECT_EQ(map_once(rules, values, context), expected);
    EXPECT_EQ(map_once(rules, Reals(values.begin(), values.begin() + sources), context),
              Reals(expected.begin(), expected.begin() + 50));
  }
}

TEST(Mapping, RacesOnTheCpuWhereTargetsAreMany) {
  Indices to(100'000);
  for (std::size_t at = 0; at < to.size(); ++at) to[at] = static_cast<std::int32_t>(at % 10);
  const Reals sums = map_once({std::ssize(to), 50'000, to}, Reals(to.size(), 1),
                              {.device = DeviceKind::cpu, .threads = 6}, true);
  EXPECT_EQ(Reals(sums.begin() + 8, sums.begin() + 12), (Reals{10'000, 10'000, 0, 0}));
}

}  // namespace
}  // namespace gapless

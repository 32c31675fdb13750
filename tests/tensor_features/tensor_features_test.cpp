#include "gapless/tensor_features.hpp"

#include "backends/reference/reference.hpp"
#include "core/random.hpp"
#include "gapless/error.hpp"
#include "plain_features.hpp"
#include "support/back_ends.hpp"
#include "tensor_features/placed_tensor.hpp"
#include "tensor_features/statistics.hpp"

namespace gapless::testing {
namespace {

NamedValues by_name(const std::vector<Feature>& features) {
  NamedValues values;
  for (const Feature& feature : features) values[feature.name] = feature.value;
  return values;
}

NamedValues features_on(Device& device, const SparseTensor& tensor) {
  const PlacedTensor placed(device, tensor);
  return by_name(tensor_scalars(tensor.sizes,
                                tally_tensor({}, device, placed.resident(), {true, true, true})));
}

void expect_features(const NamedValues& found, const NamedValues& expected) {
  for (const auto& [name, value] : expected) {
    EXPECT_NEAR(found.at(name), value, 1e-12 * value) << name;
  }
}

/// Indices crowd toward 0. The values repeat and cancel; with no `kinds` of them there are none.
SparseTensor random_tensor(const std::vector<std::int64_t>& sizes, int entries, int kinds) {
  const Random random(entries, sizes.size());
  std::uint64_t draw = 0;
  SparseTensor tensor{sizes};
  for (const std::int64_t size : sizes) {
    for (std::int64_t& index : tensor.indices.emplace_back(entries)) {
      index = static_cast<std::int64_t>(std::pow(random.uniform(draw++), 2) * size);
    }
  }
  for (int entry = 0; kinds > 0 && entry < entries; ++entry) {
    tensor.values.push_back(2.0 - random.bits(draw++) % kinds);
  }
  return tensor;
}

class TensorsOn : public OnBackEnd {
 protected:
  void SetUp() override {
    if (GetParam() != "reference") OnBackEnd::SetUp();
  }

  NamedValues features_of(const SparseTensor& tensor) {
    return features_on(GetParam() == "reference" ? *reference_ : device(), tensor);
  }

 private:
  std::unique_ptr<Device> reference_ = open_reference_device();
};

INSTANTIATE_TEST_SUITE_P(All, TensorsOn, ::testing::Values("reference", "baseline", "cuda"),
                         back_end_name);

TEST_P(TensorsOn, MatchTheWorkedExample) {
  const SparseTensor tensor{
      {3, 4, 2},
      {{0, 0, 0, 0, 1, 2, 2, 2, 2}, {0, 0, 1, 3, 1, 0, 1, 3, 3}, {0, 1, 0, 1, 1, 0, 0, 0, 1}},
      {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  const std::vector<double> expected{26,        9, 26.0 / 6, 4.5,      9, 0.375,
                                     3,         5, 0,        13.0 / 6, 5, 0.49690399499995325,
                                     27.0 / 26, 3, 0,        1,        3, 0.8223556781916487,
                                     4,         6, 0,        17.0 / 6, 6, 0.44095855184409843,
                                     18,        8};
  const std::vector<std::string> names = tensor_feature_names();
  ASSERT_EQ(names.size(), 27);
  NamedValues named;
  for (std::size_t at = 1; at < names.size(); ++at) named[names[at]] = expected[at - 1];
  expect_features(features_of(tensor), named);
}

TEST_P(TensorsOn, MatchTheDenseArrayAtEveryOrder) {
  const Random random(1, 0);
  for (int trial = 0; trial < 160; ++trial) {
    SCOPED_TRACE(trial);
    const int order = trial < 150 ? 1 + trial % 5 : 8;
    std::vector<std::int64_t> sizes(order);
    for (int mode = 0; mode < order; ++mode) {
      sizes[mode] = 1 + random.bits(8 * trial + mode) % (2 + 12 / order);
    }
    const SparseTensor tensor = random_tensor(sizes, trial * trial % 301, trial % 7);
    expect_features(features_of(tensor), plain_features(tensor));
  }
}

TEST_P(TensorsOn, MatchTheDenseArrayOverManyTiles) {
  for (const int kinds : {0, 5}) {
    const SparseTensor tensor = random_tensor({300, 7, 1100}, 9 * 8192, kinds);
    expect_features(features_of(tensor), plain_features(tensor));
  }
}

TEST_P(TensorsOn, SumRepeatsInTheOrderGiven) {
  const SparseTensor tensor{{2}, {{1, 0, 0, 1, 0, 1}}, {1e30, 1e30, -1e30, 1, 1, -1e30}};
  EXPECT_EQ(features_of(tensor).at("nnz"), 1);
}

TEST_P(TensorsOn, SumLongRunsOfRepeatsWhereverTheyStart) {
  SparseTensor tensor{{9}, {{}}};
  std::int64_t cell = 0;
  for (const int repeats : {256, 255, 257, 3, 20'001, 512, 700, 2}) {
    tensor.indices[0].resize(tensor.indices[0].size() + repeats, cell++);
    tensor.values.resize(tensor.indices[0].size(), -1);
    tensor.values.back() = repeats - 1;
  }
  EXPECT_EQ(features_of(tensor).at("nnz"), 0);
  ++tensor.values[5000];
  EXPECT_EQ(features_of(tensor).at("nnz"), 1);
}

/// Spreading the indices changes no count but those of what is empty.
TEST_P(TensorsOn, TakeSizesWhoseProductIsPast64Bits) {
  for (const int order : {2, 3, 4, 8}) {
    SCOPED_TRACE(order);
    SparseTensor tensor =
        random_tensor(std::vector<std::int64_t>(order, 3), 500, 2 + order % 3 * 3);
    const NamedValues small = plain_features(tensor);
    const int shift = order == 8 ? 20 : order == 4 ? 30 : 60;
    for (int mode = 0; mode < order; ++mode) {
      tensor.sizes[mode] <<= shift;
      for (std::int64_t& index : tensor.indices[mode]) index = (index << shift) + 5;
    }
    const NamedValues vast = features_of(tensor);
    for (const char* name : {"nnz", "nonempty_fiber_count", "nonempty_slice_count",
                             "max_nnz_per_fiber", "max_nnz_per_slice", "max_fibers_per_slice"}) {
      EXPECT_EQ(vast.at(name), small.at(name)) << name;
    }
    const double fibers = order * std::pow(std::ldexp(3, shift), order - 1);
    const double squares =
        (1 + std::pow(small.at("cv_nnz_per_fiber"), 2)) / small.at("fiber_count");
    expect_features(vast, {{"fiber_count", fibers},
                           {"min_nnz_per_fiber", 0},
                           {"adj_nnz_per_fiber", 2 * order * small.at("nnz") / (fibers - order)},
                           {"cv_nnz_per_fiber", std::sqrt(squares * fibers - 1)}});
  }
}

TEST_P(TensorsOn, FindNeighboursAcrossWords) {
  constexpr std::int64_t size = std::int64_t{1} << 62;
  // Along the last mode the two fibers are neighbours. The other four have none.
  const SparseTensor tensor{{size, size, size}, {{4, 5}, {size - 1, 0}, {7, 9}}};
  expect_features(features_of(tensor), {{"adj_nnz_per_fiber", 10 / (3 * 0x1p124)}});
}

TEST_P(TensorsOn, RefuseIndicesOutsideTheirModes) {
  EXPECT_THROW(features_of({{3, 1}, {{0, 3}, {0, 0}}}), Error);
  EXPECT_THROW(features_of({{3, 1}, {{0, -1}, {0, 0}}}), Error);
  EXPECT_THROW(features_of({{3, 1}, {{0, 2}, {0, 1}}}), Error);
}

TEST(TensorFeatures, GiveEachAloneAsAmongAll) {
  for (const int order : {1, 2, 3, 5}) {
    const SparseTensor tensor = random_tensor(std::vector<std::int64_t>(order, 5), 60, 5);
    const TensorFeatures all = tensor_features({}, {}, tensor);
    EXPECT_EQ(all.mode_sizes, tensor.sizes);
    for (const Feature& feature : all.scalars) {
      const TensorFeatures alone = tensor_features({}, {{feature.name}}, tensor);
      EXPECT_EQ(by_name(alone.scalars), by_name({feature}));
      EXPECT_TRUE(alone.mode_sizes.empty());
    }
  }
}

TEST(TensorFeatures, AreZeroWithoutCells) {
  for (const Feature& feature : tensor_features({}, {}, {{0, 0, 0}, {{}, {}, {}}}).scalars) {
    EXPECT_EQ(feature.value, 0) << feature.name;
  }
}

TEST(TensorFeatures, RefuseWhatCannotBeDone) {
  const SparseTensor tensor = random_tensor({9, 9}, 1000, 0);
  EXPECT_THROW(tensor_features({}, {{"rows"}}, tensor), Error);
  EXPECT_THROW(tensor_features({.memory = 1000}, {}, tensor), Error);
  EXPECT_THROW(tensor_features({.should_stop = [] { return true; }}, {}, tensor), Error);
  EXPECT_THROW(tensor_features({}, {}, {}), Error);
  EXPECT_THROW(tensor_features({}, {}, {{2, 2}, {{0}, {0, 1}}}), Error);
  EXPECT_THROW(tensor_features({}, {}, {{2}, {{0}}, {1, 2}}), Error);
}

}  // namespace
}  // namespace gapless::testing

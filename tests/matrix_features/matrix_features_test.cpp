#include "gapless/matrix_features.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "kernels/mirror.hpp"
#include "matrix_features/check_pattern.hpp"
#include "matrix_features/device_features.hpp"
#include "plain_features.hpp"
#include "shapes.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

MatrixFeatures features_on(Device& device, const MatrixFeatureOptions& options,
                           const SparseMatrix& matrix) {
  const SparsePattern on_host = checked_pattern(matrix, 1);
  const Mirror<std::int64_t> starts(device, matrix.row_starts);
  const Mirror<std::int32_t> columns(device, matrix.column_indices);
  const Mirror<double> values(device, matrix.values);
  SparsePattern stored = on_host;
  stored.rows.starts = starts.data();
  stored.rows.indices = columns.data();
  if (!matrix.values.empty()) stored.rows.values = values.data();
  return device_features({.threads = 2}, options, device, stored, on_host);
}

Scalars by_name(const MatrixFeatures& features) {
  Scalars scalars;
  for (const Feature& feature : features.scalars) scalars[feature.name] = feature.value;
  return scalars;
}

void expect_near(const std::vector<double>& found, const std::vector<double>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t at = 0; at < found.size(); ++at) ASSERT_NEAR(found[at], expected[at], 1e-12);
}

class MatrixFeaturesOn : public OnBackEnd {
 protected:
  void SetUp() override {
    if (GetParam() != "reference") return OnBackEnd::SetUp();
    reference_ = open_reference_device();
  }

  MatrixFeatures features(const MatrixFeatureOptions& options, const SparseMatrix& matrix) {
    return features_on(reference_ ? *reference_ : device(), options, matrix);
  }

 private:
  std::unique_ptr<Device> reference_;
};

TEST_P(MatrixFeaturesOn, MatchTheFixture) {
  const auto fixture = nlohmann::json::parse(std::ifstream(FIXTURE));
  const SparseMatrix matrix{
      6, 8, {0, 4, 6, 6, 12, 13, 16}, {0, 1, 2, 7, 1, 3, 0, 2, 3, 4, 5, 7, 6, 0, 1, 6}};
  const MatrixFeatures found =
      features({.with_pyramids = true, .line_size = 4, .cache_lines = 2, .min_size = 2}, matrix);
  for (const auto& [name, value] : fixture["scalars"].get<Scalars>()) {
    EXPECT_NEAR(by_name(found).at(name), value, 1e-12) << name;
  }
  ASSERT_EQ(found.pyramids.size(), 7U);
  for (const auto& [name, is_histogram, levels] : found.pyramids) {
    SCOPED_TRACE(name);
    ASSERT_EQ(levels.size(), name == "row_hist" ? 1 : fixture[name].size());
    for (const auto& [rows, columns, values] : levels) {
      const std::string size =
          (is_histogram ? "" : std::to_string(rows) + "x") + std::to_string(columns);
      std::vector<double> expected;
      for (const auto& line : name == "row_hist" ? fixture[name] : fixture[name].at(size)) {
        for (const auto& cell : line) expected.push_back(cell.get<double>());
      }
      expect_near(values, expected);
    }
  }
  for (const auto& other : fixture["locality_other_parameters"]) {
    const MatrixFeatureOptions options{.line_size = other["line_size"].get<int>(),
                                       .cache_lines = other["cache_lines"].get<int>()};
    for (const auto& [name, value] : by_name(features(options, matrix))) {
      if (name.ends_with("_rate")) {
        EXPECT_EQ(value, other[name].get<double>()) << name;
      }
    }
  }
}

TEST_P(MatrixFeaturesOn, FollowTheirDefinitionsOnAwkwardShapes) {
  for (const auto& [shape, matrix, options] : awkward_shapes()) {
    Scalars expected = plain_scalars(options, matrix);
    const Scalars found = by_name(features(options, matrix));
    ASSERT_EQ(found.size(), matrix_scalar_names().size());
    for (const auto& [name, value] : found) {
      // A difference is as uncertain as what it is taken from.
      const std::size_t delta = name.find("delta");
      const double scale = expected[delta == name.npos ? name : name.substr(0, delta) + "avg"];
      EXPECT_NEAR(value, expected[name], 1e-12 * scale) << name << " of " << shape;
    }
  }
}

TEST_P(MatrixFeaturesOn, DrawEachLevelAsIfFromTheEntries) {
  const SparseMatrix matrix = with_zeros(skewed_rows(5003, 9001), 0.1);
  const MatrixFeatures found = features({.only = matrix_pyramid_names(), .max_size = 300}, matrix);
  std::vector<std::size_t> level_counts;
  for (const auto& [name, is_histogram, levels] : found.pyramids) {
    SCOPED_TRACE(name);
    level_counts.push_back(levels.size());
    for (const DenseMatrix<double>& level : levels) {
      int shift = 0;
      while (((matrix.columns - 1) >> shift) >= level.columns) ++shift;
      const bool is_normalized = name.ends_with("normalized");
      const auto cell_of = [&](std::int64_t at, std::int64_t size) {
        return is_normalized ? at * level.columns / size : at >> shift;
      };
      std::vector<double> heights(level.rows);
      std::vector<double> widths(level.columns);
      for (int at = 0; at < matrix.rows && !is_histogram; ++at) ++heights[cell_of(at, matrix.rows)];
      for (int at = 0; at < matrix.columns; ++at) ++widths[cell_of(at, matrix.columns)];
      DenseMatrix<double> expected{level.rows, level.columns,
                                   std::vector(level.values.size(), 0.0)};
      for (std::int64_t row = 0; row < matrix.rows; ++row) {
        for (std::int64_t at = matrix.row_starts[row]; at < matrix.row_starts[row + 1]; ++at) {
          if (matrix.values[at] == 0) continue;
          const std::int64_t column = matrix.column_indices[at];
          const auto down = is_histogram ? 0 : cell_of(row, matrix.rows);
          const auto across =
              cell_of(is_histogram ? std::abs(row - column) : column, matrix.columns);
          double& cell = expected(down, across);
          cell += name.starts_with("density") ? 1 / (heights[down] * widths[across]) : 1;
          if (name.starts_with("distribution")) cell = 1;
        }
      }
      expect_near(level.values, expected.values);
    }
  }
  EXPECT_EQ(level_counts, (std::vector<std::size_t>{1, 9, 10, 5, 5, 5, 5}));
}

INSTANTIATE_TEST_SUITE_P(BackEnds, MatrixFeaturesOn,
                         ::testing::Values("reference", "baseline", "avx2", "avx512", "cuda"),
                         back_end_name);

const Context on_cpu{.device = DeviceKind::cpu};

TEST(MatrixFeatures, AreTheSameAloneAndOnAnyThreads) {
  const SparseMatrix matrix = with_zeros(skewed_rows(17'000, 17'000), 0.2);
  const Scalars all =
      by_name(matrix_features({.device = DeviceKind::cpu, .threads = 1}, {}, matrix));
  for (const auto& [name, value] : all) {
    const MatrixFeatures one =
        matrix_features({.device = DeviceKind::cpu, .threads = 3}, {.only = {name}}, matrix);
    EXPECT_EQ(by_name(one), (Scalars{{name, value}}));
    EXPECT_TRUE(one.pyramids.empty());
  }
}

TEST(MatrixFeatures, TakeNoMemoryByTheWidthUnlessForHistograms) {
  const SparseMatrix matrix{2, std::int64_t{1} << 31, {0, 2, 3}, {0, 0x7fffffff, 5}};
  const Context capped{.device = DeviceKind::cpu, .memory = 1 << 20};
  EXPECT_EQ(by_name(matrix_features(capped, {}, matrix))["diagonal_count"], 3);
  EXPECT_THROW(matrix_features(capped, {.only = {"row_hist"}}, matrix), Error);
  const auto pyramids =
      matrix_features(capped, {.with_pyramids = true, .max_bins = 64}, matrix).pyramids;
  EXPECT_TRUE(pyramids[0].levels.empty());
  EXPECT_EQ(pyramids[2].levels.at(0).values.at(63), 1);
}

TEST(MatrixFeatures, RefuseMalformedMatricesAndOptions) {
  for (const SparseMatrix& matrix : std::vector<SparseMatrix>{{2, 3, {0, 1}, {0}},
                                                              {2, 3, {0, 9, 2}, {0, 1}},
                                                              {1, 3, {0, 2}, {1, 1}},
                                                              {2, 3, {0, 1, 3}, {0, 2, 1}},
                                                              {1, 3, {0, 1}, {3}},
                                                              {1, 3, {0, 1}, {-1}},
                                                              {1, 3, {0, 1}, {0}, {1, 2}},
                                                              {0, -1, {0}}}) {
    EXPECT_THROW(matrix_features(on_cpu, {}, matrix), Error);
  }
  for (const MatrixFeatureOptions& options : std::vector<MatrixFeatureOptions>{
           {.only = {"row_mean"}}, {.line_size = 0}, {.cache_lines = 0}, {.min_size = 0}}) {
    EXPECT_THROW(matrix_features(on_cpu, options, {}), Error);
  }
}

TEST(MatrixFeatures, StopWhenAsked) {
  const Context stopping{
      .device = DeviceKind::cpu, .threads = 2, .should_stop = [] { return true; }};
  EXPECT_THROW(matrix_features(stopping, {}, skewed_rows(20'000, 20'000)), Error);
}

}  // namespace
}  // namespace gapless::testing

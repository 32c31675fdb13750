#include "parts/partition.hpp"

#include <numeric>
#include <set>

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "hashed/planted.hpp"
#include "kernels/hashed.hpp"
#include "parts/projection.hpp"
#include "parts/quality.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

constexpr double none = hole<>;
constexpr std::array methods{Partition::hash, Partition::even, Partition::kmeans,
                             Partition::mixture, Partition::random};

class Parts : public OnBackEnd {
 protected:
  void expect_filled(const DenseMatrix<double>& values, bool has_time, std::vector<double> rows) {
    const auto axis = [](int direction, std::int32_t column) { return direction == column; };
    const int columns = static_cast<int>(values.columns);
    for (auto row = rows.begin(); row != rows.end(); row += columns) {
      const double length = std::sqrt(std::inner_product(row, row + columns, row, 0.0));
      if (length > 0) std::for_each(row, row + columns, [&](double& value) { value /= length; });
    }
    const Buffer<float> found =
        project_rows({}, device(), UnitCells({}, values), has_time, columns, axis);
    EXPECT_LT(relative_error(found.download(), rows), 1e-6);
  }

  /// The part of each bucket that holds rows.
  std::vector<int> merged(const std::vector<std::int32_t>& loads, int parts) {
    const int buckets = static_cast<int>(loads.size());
    const Buffer<std::int32_t> on_device(device(), loads);
    const Buffer<std::int32_t> room(device(), BucketMerge::room_per_bucket * buckets);
    const Buffer<std::int32_t> result(device(), buckets);
    device().hashed().merge({buckets, parts, on_device.data(), room.data(), result.data()});
    const std::vector<std::int32_t> all = result.download();
    std::vector<int> held;
    for (int bucket = 0; bucket < buckets; ++bucket) {
      if (loads[bucket] > 0) held.push_back(all[bucket]);
    }
    return held;
  }
};

void expect_no_empty_group(const RowGroups& groups, std::int64_t rows) {
  ASSERT_NO_THROW(groups.require_rows(rows));
  for (const auto& members : groups.members()) EXPECT_FALSE(members.empty());
}

TEST_P(Parts, FillsGapsInTimeFromBothSides) {
  expect_filled({3, 7, {none, 2,    none, none, 6,    0, none, none, none, none, none,
                        none, none, none, none, none, 3, none, none, none, none}},
                true, {2, 2, 4, 4, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 3, 3, 3, 3, 3, 3});
}

TEST_P(Parts, FillsOtherHolesWithColumnMeans) {
  expect_filled({3, 3, {0, none, none, 4, 8, none, none, 6, none}}, false,
                {0, 7, 4.5, 4, 8, 4.5, 2, 6, 4.5});
}

TEST_P(Parts, MergesTheLightestBucketWithItsLighterNeighbour) {
  EXPECT_EQ(merged({9, 7, 4, 5, 2, 3}, 4), (std::vector{0, 1, 2, 2, 3, 3}));
  EXPECT_EQ(merged({0, 5, 0, 1, 0, 0, 5, 0}, 2), (std::vector{0, 0, 1}));
  EXPECT_EQ(merged({1, 9, 9, 1}, 3), (std::vector{0, 0, 1, 2}));
  EXPECT_EQ(merged({3, 0, 1}, 8), (std::vector{0, 1}));
  EXPECT_EQ(merged({4}, 1), (std::vector{0}));
}

TEST_P(Parts, HashesAsTheReferenceDoes) {
  const Matrix values = with_holes<float>(planted(1300, 90, 2, 5), 0.6);
  for (const int hashes : {1, 20}) {
    for (const bool has_time : {true, false}) {
      const PartitionSettings settings{.hashes = hashes, .has_time = has_time};
      const Partitioned expected = partition_rows({}, *open_reference_device(), values, settings);
      const Partitioned found = partition_rows({}, device(), values, settings);
      EXPECT_LT(relative_error(found.projection.values, expected.projection.values), 1e-6);
      EXPECT_EQ(found.buckets.of_row, expected.buckets.of_row);
      EXPECT_EQ(found.parts.of_row, expected.parts.of_row);
      EXPECT_EQ(found.parts.count, 8);
    }
  }
}

TEST_P(Parts, TakesFewRowsAndEmptyOnes) {
  const DenseMatrix<double> few{3, 2, {1, 2, none, none, 5, none}};
  const DenseMatrix<double> alike{4, 2, std::vector<double>(8, 3)};
  const DenseMatrix<double> unknown{2, 1, {none, none}};
  for (const Partition method : methods) {
    for (const DenseMatrix<double>& values : {few, alike, unknown}) {
      for (const bool has_time : {true, false}) {
        const Partitioned found = partition_rows(
            {}, device(), values, {.method = method, .parts = 1'000'000'000, .has_time = has_time});
        expect_no_empty_group(found.parts, values.rows);
        expect_no_empty_group(found.buckets, values.rows);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Parts, all_back_ends(), back_end_name);

Partitioned on_cpu(const Matrix& values, const PartitionSettings& settings, int threads = 2) {
  const auto device = open_cpu_device(threads, chosen_instructions());
  return partition_rows({.threads = threads}, *device, values, settings);
}

TEST(Partition, CutsTheProjectionIntoRunsOfBuckets) {
  const Partitioned found = on_cpu(with_holes<double>(planted(400, 50, 3), 0.7), {});
  EXPECT_GT(found.buckets.count, 15);
  EXPECT_LE(found.buckets.count, 30);
  std::vector<int> order(400);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int row) { return found.projection(row, 0); });
  for (const RowGroups& groups : {found.buckets, found.parts}) {
    EXPECT_TRUE(std::ranges::is_sorted(order, {}, [&](int row) { return groups.of_row[row]; }));
  }
}

TEST(Partition, SplitsKnownCellsEvenly) {
  DenseMatrix<double> values = planted(400, 50, 3);
  for (std::int64_t row = 0; row < 400; ++row) std::fill_n(&values(row, 0), row % 50, none);
  const UnitCells cells({}, values);
  for (const auto& rows : on_cpu(values, {.method = Partition::even}).parts.members()) {
    double known = 0;
    for (const std::int64_t row : rows) known += static_cast<double>(cells.known_in(row));
    EXPECT_NEAR(known, static_cast<double>(cells.known()) / 8, 50);
  }
}

TEST(Partition, ClustersKeepFamiliesApartAndSideBySide) {
  for (const int columns : {40, 300}) {
    DenseMatrix<double> values = planted(240, columns, 1, 4);
    const DenseMatrix<double> noise = normal_matrix(240, columns, 4);
    for (std::size_t cell = 0; cell < noise.values.size(); ++cell) {
      values.values[cell] *= 1 + 0.02 * noise.values[cell];
    }
    for (const Partition method : {Partition::kmeans, Partition::mixture}) {
      const RowGroups buckets = on_cpu(values, {.method = method}).buckets;
      std::set<std::pair<int, int>> families;
      for (int row = 0; row < 240; ++row) families.emplace(buckets.of_row[row], row % 4);
      EXPECT_EQ(families.size(), buckets.count);
      std::vector<int> runs;
      for (const auto& [bucket, family] : families) {
        if (runs.empty() || runs.back() != family) runs.push_back(family);
      }
      EXPECT_EQ(runs.size(), 4);
    }
  }
}

TEST(Partition, IsTheSameAtAnyThreadCountAndLayout) {
  const DenseMatrix<double> values = with_holes<double>(planted(700, 80, 2, 3), 0.5);
  for (const Partition method : methods) {
    const Partitioned alone = on_cpu(values, {.method = method}, 1);
    EXPECT_EQ(alone.parts.count, 8);
    EXPECT_EQ(on_cpu(to_sparse(values), {.method = method}, 8).parts.of_row, alone.parts.of_row);
  }
}

TEST(Partition, NeverMakesASparseMatrixDense) {
  constexpr int size = 50'000;
  SparseMatrix values{
      size, size, std::vector<std::int64_t>(size + 1, 3), {7, 900, 49'999}, {1, 2, 3}};
  std::iota(values.row_starts.begin(), values.row_starts.begin() + 3, 0);
  for (const Partition method : methods) {
    expect_no_empty_group(on_cpu(values, {.method = method, .has_time = false}).parts, size);
  }
}

TEST(Partition, RefusesBadSettings) {
  EXPECT_THROW(on_cpu(planted(4, 3, 1), {.parts = 0}), Error);
  EXPECT_THROW(on_cpu(planted(4, 3, 1), {.hashes = 0}), Error);
  EXPECT_THROW(on_cpu(DenseMatrix<double>{}, {}), Error);
}

TEST(GroupQuality, MeasuresRadiiAndGapsOverKnownCells) {
  const DenseMatrix<double> values{5, 2, {0, 0, 6, 8, 3, 16, 3, none, none, none}};
  const GroupQuality quality = group_quality({}, values, {3, {0, 0, 2, 2, 2}});
  EXPECT_DOUBLE_EQ(quality.compactness, 2.5);
  EXPECT_DOUBLE_EQ(quality.separation, 12);
  EXPECT_EQ(group_quality({}, values, in_turn(5, 1)).separation, 0);
}

}  // namespace
}  // namespace gapless::testing

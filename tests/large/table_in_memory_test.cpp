#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "complete/tables.hpp"
#include "lowrank/layout.hpp"

namespace gapless::testing {
namespace {

const FillOptions given{.level = 0.9, .rank = 3, .ridge = 0.05, .tolerance = 1e-6};

Context capped() {
  return {.device = DeviceKind::cpu, .memory = 1 << 20};
}

Dense noisy_product(double known) {
  const Dense truth = low_rank(1200, 300, 3);
  const Random random(7, 0);
  return tabulate(truth.rows, truth.columns, [&](std::int64_t row, std::int64_t column) {
    const std::int64_t place = row * truth.columns + column;
    const double value =
        truth(row, column) + 0.05 * random.normal(place + truth.rows * truth.columns);
    return random.uniform(place) < known ? value : hole<>;
  });
}

TEST(TableInMemory, IsStreamedBeyondTheCapAndGetsTheSameFills) {
  const Table table{noisy_product(0.5)};
  std::vector<Plan> plans;
  FillOptions options = given;
  options.on_plan = [&](const Plan& plan) { plans.push_back(plan); };
  const FilledTable whole = fill(on_cpu(), options, table);
  EXPECT_TRUE(plans.empty());
  const FilledTable streamed = fill(capped(), options, table);
  ASSERT_FALSE(plans.empty());
  EXPECT_EQ(plans.front().streaming, Streaming::host);
  EXPECT_EQ(plans.back().shards, streamed.summary.plan.shards);
  EXPECT_GT(streamed.summary.plan.shards, 1);
  EXPECT_EQ(streamed.summary.filled, whole.summary.filled);

  const Intervals ends = streamed.intervals.value_or(Intervals{});
  ASSERT_EQ(row_count(ends.lower), 1200);
  for_each_known(whole.values, [&](std::int64_t row, std::int64_t column, double value) {
    const double own = value_at(streamed.values, row, column);
    ASSERT_NEAR(own, value, 2e-3);
    ASSERT_LE(value_at(ends.lower, row, column), own);
    ASSERT_GE(value_at(ends.upper, row, column), own);
  });
}

TEST(TableInMemory, ThePlanComesBeforeAnyWorkAndAgainOnlyIfItChanges) {
  const Table table{noisy_product(0.5)};
  for (FillOptions options :
       {FillOptions{.effort = Effort::fast}, FillOptions{.rank = 3, .ridge = 0.05, .parts = 2},
        FillOptions{.rank = 3, .ridge = 0.05, .partition = Partition::even}}) {
    Plan told{.shards = 0};
    options.on_plan = [&](const Plan& plan) {
      EXPECT_TRUE(plan.shards != told.shards || plan.row_groups != told.row_groups);
      told = plan;
    };
    int reports = 0;
    int early_reports = 0;
    Context context = capped();
    context.memory *= 2;
    context.progress = [&](const Progress& /*progress*/) {
      ++reports;
      early_reports += told.shards == 0;
    };
    const Plan used = fill(context, options, table).summary.plan;
    EXPECT_EQ(used.shards, told.shards);
    EXPECT_GT(reports, 0);
    EXPECT_EQ(early_reports, 0);
  }
}

TEST(TableInMemory, SparseCellsAreAnsweredAlike) {
  const Table table{to_sparse(noisy_product(0.15))};
  std::vector<Cell> wanted = {{Cell::unseen, 3}, {5, Cell::unseen}};
  for (std::int64_t row = 1199; row >= 0; row -= 7) wanted.push_back({row, row % 300});
  const FilledCells whole = fill(on_cpu(), given, table, wanted);
  const FilledCells streamed = fill(capped(), given, table, wanted);
  EXPECT_GT(streamed.summary.plan.shards, 1);
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    EXPECT_EQ(streamed.answers[at].status, whole.answers[at].status);
    EXPECT_NEAR(streamed.answers[at].value, whole.answers[at].value, 1e-2);
  }
}

TEST(TableInMemory, ABrokenTableIsRefusedOnEveryPath) {
  SparseMatrix cells = to_sparse(noisy_product(0.15));
  cells.column_indices.back() = -5;
  const Table table{cells};
  EXPECT_THROW(fill(capped(), given, table), Error);
  EXPECT_THROW(fill(capped(), {.rank = 3, .parts = 4}, table), Error);
}

}  // namespace
}  // namespace gapless::testing

// New time steps, filled from a model of the blend.
#include <gtest/gtest.h>

#include "tables.hpp"

namespace gapless::testing {
namespace {

class Predict : public ::testing::Test {
 protected:
  const Dense truth = cycles(720, 8, 24);
  const Dense given = with_holes(truth, 0.3, 6);
  const Model model = fill(on_cpu(), {}, in_time(rows_of(given, 0, 480))).model;
};

TEST_F(Predict, KeepsThePhaseWhereverTheNewStepsLie) {
  for (const double periods_later : {0.0, 1.0, 1e6, -1e3}) {
    const Table table = in_time(rows_of(given, 485, 720), 485 + 24 * periods_later);
    const FilledTable result = predict(on_cpu(), model, table);
    EXPECT_EQ(result.summary.method, Method::blend);
    EXPECT_EQ(result.summary.period, 24);
    EXPECT_LT(true_error(rows_of(truth, 485, 720), table.values, result.values), 0.07);
  }
}

TEST_F(Predict, FillsOneStepWithNothingKnown) {
  const Table table = in_time(Dense{1, 8, std::vector(8, hole<>)}, 480);
  const FilledTable result = predict(on_cpu(), model, table);
  EXPECT_EQ(result.summary.filled, 8);
  EXPECT_LT(true_error(rows_of(truth, 480, 481), table.values, result.values), 0.3);
}

TEST_F(Predict, SetsACorruptStepAside) {
  Dense cells = rows_of(truth, 480, 483);
  for (std::int64_t column = 0; column < 8; ++column) cells(1, column) *= 1e6;
  cells(0, 2) = cells(1, 3) = cells(2, 4) = hole<>;
  const FilledTable result = predict(on_cpu(), model, in_time(cells, 480));
  EXPECT_TRUE(warns(result.summary, "time step 2, taken to be corrupt"));
  EXPECT_EQ(value_at(result.values, 1, 0), cells(1, 0));
  EXPECT_LT(true_error(rows_of(truth, 480, 483), cells, result.values), 0.15);
}

TEST_F(Predict, RefusesRowsThatAreNotOnItsGrid) {
  Table table{rows_of(given, 480, 520)};
  EXPECT_EQ(failure_of([&] { predict(on_cpu(), model, table); }), ErrorKind::bad_input);
  TimeAxis& axis = table.time.emplace();
  for (int row = 0; row < 40; ++row) axis.times.push_back(480 + 0.2 * row);
  EXPECT_EQ(failure_of([&] { predict(on_cpu(), model, table); }), ErrorKind::bad_input);
}

}  // namespace
}  // namespace gapless::testing

// One wild cell must spoil no fill, and a real burst must not be taken for one.
#include <gtest/gtest.h>

#include "gapless/inspect.hpp"
#include "tables.hpp"

namespace gapless::testing {
namespace {

Table table_of(const Dense& cells, bool has_time, double first_step = 0) {
  return has_time ? in_time(cells, first_step) : Table{cells};
}

bool finds_wild(const Table& table) {
  return warns({.warnings = inspect(on_cpu(), table).warnings}, "wild value");
}

/// `run` must fill as if the cell were a hole, and keep and name it.
template <class Run>
void expect_set_aside(Dense cells, const Run& run) {
  cells(11, 2) = hole<>;
  Dense expected = std::get<Dense>(run(cells).values);
  expected(11, 2) = cells(11, 2) = -99999;
  const FilledTable result = run(cells);
  EXPECT_TRUE(warns(result.summary, "-99999 in row 12, column 3"));
  EXPECT_TRUE(warns(result.summary, "--missing=-99999"));
  EXPECT_EQ(std::get<Dense>(result.values).values, expected.values);
}

TEST(WildCells, AreFoundInAThinColumnOfATallTable) {
  Dense cells = low_rank(20'000, 10, 3);
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    if (row % 500 != 7) cells(row, 4) = hole<>;
  }
  EXPECT_FALSE(finds_wild({cells}));
  cells(507, 4) = 1e9;
  EXPECT_TRUE(finds_wild({cells}));
}

TEST(WildCells, AreKeptAndNamedAndSpoilNothing) {
  const Dense given = with_holes(cycles(300, 8, 24), 0.2);
  for (const bool has_time : {true, false}) {
    const auto fill_cells = [&](const Dense& cells) {
      return fill(on_cpu(), fast, table_of(cells, has_time));
    };
    expect_set_aside(given, fill_cells);
    const Model model = fill_cells(rows_of(given, 0, 285)).model;
    expect_set_aside(rows_of(given, 285, 300), [&](const Dense& cells) {
      return predict(on_cpu(), model, table_of(cells, has_time, 285));
    });
  }
}

TEST(WildCells, AreFoundInSparseTablesAndBehindEachOther) {
  Dense cells = with_holes(cycles(300, 8, 24), 0.5);
  cells(10, 5) = cells(200, 5) = 1e7;
  EXPECT_TRUE(finds_wild(Table{as_sparse(cells)}));
}

TEST(WildCells, AreNotTheBurstsOfHeavyTailsOrIdleSeries) {
  const Random random(3, 3);
  const Dense cells = tabulate(2000, 9, [&](std::int64_t row, std::int64_t column) {
    const double draw = random.uniform(row * 9 + column);
    if (column == 0) return row == 700 ? 1e9 : 0;
    if (column == 1) return row % 288 == 0 ? 1e6 : draw;
    return std::pow(draw, -1.0);
  });
  EXPECT_FALSE(finds_wild(in_time(cells)));
}

TEST(WildCells, AreNotTheCellsOfALargeRow) {
  Dense cells = cycles(300, 8, 24);
  for (std::int64_t column = 0; column < 8; ++column) cells(40, column) *= 1e4;
  EXPECT_FALSE(finds_wild(Table{cells}));
}

TEST(WildCells, AreNotBurstsThatTheModelHasSeen) {
  Dense cells = with_holes(cycles(600, 8, 24), 0.2);
  for (std::int64_t row = 0; row < 600; row += 98) cells(row, 0) = 1e6;
  const Model model =
      fill(on_cpu(), {.method = Method::interpolate}, in_time(rows_of(cells, 0, 580))).model;
  const FilledTable result = predict(on_cpu(), model, in_time(rows_of(cells, 580, 600), 580));
  EXPECT_FALSE(warns(result.summary, "wild value"));
}

}  // namespace
}  // namespace gapless::testing

#include "hashed/schedule.hpp"

#include <gtest/gtest.h>

#include <set>

#include "hashed/planted.hpp"

namespace gapless::testing {
namespace {

/// Walks the rounds, and takes each sample out of `left`.
void expect_sound_rounds(const RoundSchedule& schedule, const UnitCells& cells, int width,
                         DenseMatrix<double>& left) {
  for (const SampleTile& tile : schedule.list.tiles) {
    const PartLayout& layout = schedule.parts[tile.part];
    ASSERT_LE(tile.lines, SampleTile::most_lines(width));
    ASSERT_LT(tile.rounds, tile.lines);
    const std::int32_t* lines = &schedule.list.lines[tile.first_line];
    const std::int32_t* starts = &schedule.list.round_starts[tile.first_round];
    for (int round = 0; round < tile.rounds; ++round) {
      ASSERT_LE(starts[round + 1] - starts[round], schedule.list.widest_round);
      std::set<std::int32_t> touched;
      for (int index = starts[round]; index < starts[round + 1]; ++index) {
        const TileSample sample = schedule.samples[tile.first_sample + index];
        ASSERT_TRUE(touched.insert(lines[sample.row]).second);
        ASSERT_TRUE(touched.insert(lines[sample.column]).second);
        double& cell = left(layout.rows[lines[sample.row] - layout.first_line],
                            lines[sample.column] - layout.column_line(0));
        ASSERT_NEAR(cells.least() + cells.spread() * sample.value, cell, 1e-5);
        cell = hole<>;
      }
    }
  }
}

TEST(RoundSchedule, VisitsEachCellOnceAndNoLineTwiceInARound) {
  struct Shape {
    int rows, columns, parts, width;
    double known;
  };
  for (const auto [rows, columns, parts, width, known] :
       {Shape{60, 2500, 2, 16, 0.6}, Shape{700, 90, 1, 16, 1}, Shape{900, 1200, 3, 48, 0.01},
        Shape{70, 200, 1, 256, 0.9}, Shape{1, 1, 2, 16, 1}}) {
    DenseMatrix<double> values = with_holes<double>(planted(rows, columns, 2), known);
    const UnitCells cells({}, values);
    const RoundSchedule schedule({}, cells, in_turn(rows, parts), width, 1);
    EXPECT_LE(schedule.list.widest_round, SampleTile::most_rows(width));
    expect_sound_rounds(schedule, cells, width, values);
    EXPECT_EQ(known_count(values), 0) << rows << " x " << columns;
  }
}

TEST(RoundSchedule, NeedsFewMoreRoundsThanARowHasCells) {
  const UnitCells cells({}, with_holes<double>(planted(60, 5000, 1), 0.6));
  const RoundSchedule schedule({}, cells, in_turn(60, 1), 16, 1);
  int rounds = 0;
  for (const SampleTile& tile : schedule.list.tiles) rounds += tile.rounds;
  EXPECT_LT(rounds, 1.15 * 0.6 * 5000);
}

TEST(RoundSchedule, ListsTheCellsOfEachLineWithinItsPart) {
  const DenseMatrix<double> values{3, 2, {0, 1, 0.5, 0.25, 0.75, hole<>}};
  const RoundSchedule schedule({}, UnitCells({}, values), in_turn(3, 2), 16, 4);
  // Lines: rows 0 and 2, two columns; row 1, two columns.
  EXPECT_EQ(schedule.counts, (std::vector{2, 1, 2, 1, 2, 1, 1}));
  std::vector<std::pair<int, float>> found;
  found.reserve(schedule.crossings.size());
  for (const CrossingLine cell : schedule.crossings) found.emplace_back(cell.line, cell.value);
  const std::vector<std::pair<int, float>> expected{{2, 0},    {3, 1},   {2, 0.75}, {0, 0},
                                                    {1, 0.75}, {0, 1},   {5, 0.5},  {6, 0.25},
                                                    {4, 0.5},  {4, 0.25}};
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace gapless::testing

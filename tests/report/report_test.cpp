#include <gtest/gtest.h>

#include <numeric>

#include "core/cells.hpp"
#include "gapless/words.hpp"
#include "report/column_views.hpp"
#include "report/sections.hpp"

namespace gapless::report {
namespace {

DenseMatrix<double> column_of(const std::vector<double>& values) {
  return {std::ssize(values), 1, values};
}

TEST(Report, TextCannotBecomeMarkup) {
  EXPECT_EQ(element("p", "<b a=\"'\">&\xff\n").markup(),
            "<p>&#60;b a=&#34;&#39;&#34;&#62;&#38;\\xff\\x0a</p>");
  EXPECT_EQ(json_text("</script>\"\\\xc3\xa9\xc3"), "\"\\u003c/script>\\\"\\\\\xc3\xa9\\\\xc3\"");
}

TEST(Report, RoundingKeepsCloseValuesApart) {
  EXPECT_EQ(json_rounded(std::vector{0.123456, 123456.0, hole<>}), "[0.1235,123456,null]");
  EXPECT_EQ(json_rounded(std::vector{1000000.25, 1000001.5}), "[1000000.25,1000001.5]");
}

TEST(Report, LongLabelsAreCutBetweenCharacters) {
  const std::string start(63, 'a');
  const std::vector<std::string> labels = {start + "\xc3\xa9 and more"};
  EXPECT_EQ(Naming{labels}(0), start + "...");
}

TEST(Report, BinsKeepSpikesAndTheWidestBounds) {
  const Table table{column_of({1, 100, 1, hole<>, 4, hole<>, hole<>})};
  const FilledTable result{
      column_of({1, 100, 1, 3, 4, 5, hole<>}),
      {},
      Model(nullptr),
      Intervals{column_of({1, 100, 1, 2, 4, 1, hole<>}), column_of({1, 100, 1, 9, 4, 6, hole<>})}};
  const auto [view, longest_gap] = series_view(fills_of(table, result), 0, Bins(7, 3), "interval");
  EXPECT_EQ(longest_gap, 1);
  EXPECT_EQ(view.focus, 1);
  const auto expect_point = [](const TracePoint& point, const TracePoint& expected) {
    EXPECT_EQ(point.place, expected.place);
    EXPECT_DOUBLE_EQ(point.value, expected.value);
    EXPECT_EQ(point.low, expected.low);
    EXPECT_EQ(point.high, expected.high);
  };
  expect_point(view.traces[0].points.at(0), {0, 34, 1, 100});
  ASSERT_EQ(view.traces[1].points.size(), 1U);
  expect_point(view.traces[1].points[0], {1, 4, 1, 9});
}

TEST(Report, AnswersAreFoundByTheirCell) {
  const Table table{column_of({1, hole<>, hole<>})};
  const std::vector<Cell> wanted = {{2, 0}, {Cell::unseen, 0}, {0, 0}, {2, 0}};
  const std::vector<Answer> answers = {{7, CellStatus::filled},
                                       {1, CellStatus::fallback},
                                       {1, CellStatus::known},
                                       {7, CellStatus::filled}};
  const Fills fills = fills_of(table, wanted, answers);
  EXPECT_EQ(fills.filled_in_column[0], 1);
  EXPECT_EQ(fills.at({2, 0}).value, 7);
  EXPECT_EQ(fills.at({1, 0}).status, CellStatus::unfilled);
}

/// The size of the two sections that draw the table.
std::size_t pictures_size(const Table& table) {
  const Fills fills = fills_of(table, {}, {});
  return (holes_section({}, table) + columns_section({}, {}, fills)).markup().size();
}

TEST(Report, AVastSparseTableMakesASmallPage) {
  constexpr std::int64_t side = 500'000;
  SparseMatrix diagonal{side, side, std::vector<std::int64_t>(side + 1),
                        std::vector<std::int32_t>(side), std::vector<double>(side, 1)};
  std::iota(diagonal.row_starts.begin(), diagonal.row_starts.end(), 0);
  std::iota(diagonal.column_indices.begin(), diagonal.column_indices.end(), 0);
  EXPECT_LT(pictures_size({diagonal}), 500'000U);
}

TEST(Report, LongSeriesMakeASmallPage) {
  constexpr std::int64_t steps = 100'000;
  DenseMatrix<float> cells{steps, 40, std::vector<float>(steps * 40)};
  std::iota(cells.values.begin(), cells.values.end(), 0.5F);
  Table table{.values = cells, .time = TimeAxis{std::vector<double>(steps)}};
  std::iota(table.time->times.begin(), table.time->times.end(), 0);
  EXPECT_LT(pictures_size(table), 4'000'000U);
}

TEST(Words, SpellNumbersForPeople) {
  EXPECT_EQ(words::counted(1234567, "row"), "1,234,567 rows");
  EXPECT_EQ(words::percent(0.04567), "4.57%");
  EXPECT_EQ(words::figure(-12345.6), "-12,346");
  EXPECT_EQ(words::period(288, 300), "288 steps (1 d)");
}

}  // namespace
}  // namespace gapless::report

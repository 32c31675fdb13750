#include <cstdlib>

#include "core/random.hpp"
#include "io/file_fixture.hpp"

namespace gapless {
namespace {

using WideCsv = FileFixture;
using Times = std::vector<double>;

TEST_F(WideCsv, ChangesNothingButTheHoles) {
  EXPECT_EQ(filled("\xef\xbb\xbfid,\"a,b\",c\r\nx,1.50, NA\r\n\r\n\"y\"\"\",\"2e0\",\r\nz,null,+0"),
            "\xef\xbb\xbfid,\"a,b\",c\r\nx,1.50,99\r\n\r\n\"y\"\"\",\"2e0\",99\r\nz,99,+0");
}

TEST_F(WideCsv, ReadsEachDialect) {
  for (const char* text : {"id;a;b\nx;1;\ny;0;4\n", "id\ta\tb\nx\t1\t\ny\t0\t4\n",
                           "id,a,b\rx,1,\ry,0,4\r", "id, a, b,\nx, 1, ,\n,,,\ny, 0, 4,\n"}) {
    const TableFile file = read(text);
    EXPECT_EQ(cells(file), "1 _|0 4") << text;
    EXPECT_EQ(file.table().column_labels, (Texts{"a", "b"}));
  }
}

TEST_F(WideCsv, LabelsAreText) {
  const TableFile file = read("who,a\n7,1\n007,2\nNA,3\n9007199254740993,4\nr1:xe-0/0/1,5\n");
  EXPECT_EQ(file.table().row_labels, (Texts{"7", "007", "NA", "9007199254740993", "r1:xe-0/0/1"}));
  EXPECT_FALSE(file.table().time);
}

TEST_F(WideCsv, WarnsOfOddLabels) {
  expect_warning(read("id,rx,RX\nx,1,2\n"), {"\"rx\"", "\"RX\""});
  expect_warning(read("id,a\nx,1\nTotal,1\n"), {"Total"});
}

TEST_F(WideCsv, TellsHeadersAndLabelsFromData) {
  EXPECT_EQ(cells(read("1,,3\n4,5,6\n")), "1 _ 3|4 5 6");
  EXPECT_EQ(cells(read(",2.5,3\n4,5,6\n")), "_ 2.5 3|4 5 6");
  EXPECT_EQ(cells(read(",0,1\n0,5,6\n1,7,\n")), "5 6|7 _");
  EXPECT_EQ(cells(read("a,b\n1.5,2\n,4\n")), "1.5 2|_ 4");
  EXPECT_EQ(cells(read("site,b\n10,2\n20,4\n")), "2|4");
  EXPECT_EQ(cells(read("2024-01-02,1\n2024-01-01,2\n")), "2|1");
  EXPECT_EQ(filled("a\n1\n\n3\n"), "a\n1\n99\n3\n");
}

TEST_F(WideCsv, TextColumnsPassThrough) {
  const std::string text = "time,a,note,b\n1,1,\"two\nlines\",\n2,,fine,4\n3,5,7,6\n";
  const TableFile file = read(text);
  EXPECT_EQ(cells(file), "1 _|_ 4|5 6");
  expect_warning(file, {"note"});
  EXPECT_EQ(filled(text), "time,a,note,b\n1,1,\"two\nlines\",99\n2,99,fine,4\n3,5,7,6\n");
}

TEST_F(WideCsv, MissingAddsValuesAndSpellings) {
  EXPECT_EQ(cells(read("id,a,b,c,d\nx,0.0,-1,Down,inf\ny,1,2,3,4\n",
                       {.missing = {"0", "-1", "down", "inf"}})),
            "_ _ _ _|1 2 3 4");
}

TEST_F(WideCsv, UnfilledHolesStayAsTheyWere) {
  const TableFile file = read("id,a,b\nx,NA,\ny,1,\n");
  EXPECT_EQ(rewritten(file, SparseMatrix{2, 2, {0, 0, 2}, {0, 1}, {8, 0.5}}),
            "id,a,b\nx,NA,\ny,1,0.5\n");
}

TEST_F(WideCsv, FillsHaveAboutTheDigitsOfTheData) {
  const TableFile coarse = read("1.5,\n");
  EXPECT_EQ(rewritten(coarse, everywhere(coarse, 1.0 / 3)), "1.5,0.3333333\n");
  EXPECT_EQ(rewritten(coarse, everywhere(coarse, 123456789012.3)), "1.5,123456789012\n");
  EXPECT_EQ(rewritten(coarse, everywhere(coarse, 1e-30 / 3)), "1.5,3.333333e-31\n");
  const TableFile fine = read("0.1234567890123456,\n");
  EXPECT_EQ(rewritten(fine, everywhere(fine, 1.0 / 3)), "0.1234567890123456,0.3333333333333333\n");
}

TEST_F(WideCsv, NumbersAreRoundedCorrectly) {
  const Random random(1, 0);
  Texts numbers;
  std::string text;
  for (std::uint64_t at = 0; at < 20'000; ++at) {
    std::string digits = std::to_string(random.bits(at) >> (at % 61));
    digits.insert(at / 7 % (digits.size() + 1), at % 11 == 0 ? "" : ".");
    numbers.push_back((at % 3 == 0 ? "-" : "") + digits + (at % 13 == 0 ? "e-7" : ""));
    text += numbers.back() + (at % 100 == 99 ? "\n" : ",");
  }
  const TableFile file = read(text);
  const auto& values = std::get<DenseMatrix<double>>(file.table().values).values;
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    ASSERT_EQ(values[at], std::strtod(numbers[at].c_str(), nullptr)) << numbers[at];
  }
}

TEST_F(WideCsv, ReadsTheCommonFormsOfTime) {
  for (const std::string label :
       {"2014-05-01 01:00:00", "2014/05/01 01:00:00", "2014-05-01T01:00Z", "2014/5/1 1:00",
        "2014-05-01T03:00:00.000+02:00", "2014-04-30 19:30:00 -0530", "1398906000", "1398906000000",
        "1398906000000000000"}) {
    const TimeAxis time = axis(read("time,a\n" + label + ",1\n"));
    EXPECT_EQ(time.times, Times{1398906000}) << label;
    EXPECT_TRUE(time.is_clock);
  }
  EXPECT_EQ(axis(read("date,a\n19700131,1\n19700201,1\n")).times, (Times{2592000, 2678400}));
  EXPECT_EQ(axis(read("Step,a\n0,1\n2,1\n")).times, (Times{0, 2}));
  EXPECT_FALSE(axis(read("Step,a\n0,1\n2,1\n")).is_clock);
  expect_warning(read("date,a\nJan 3 10:00,1\n"), {"line 2", "Jan 3 10:00"});
}

TEST_F(WideCsv, SortsRowsByTimeAndRestoresThem) {
  const TableFile file = read("time,a\n3,30\n1,\n2,\n");
  EXPECT_EQ(file.table().row_labels, (Texts{"1", "2", "3"}));
  const DenseMatrix<double> fills{3, 1, {10, 20, 0}};
  EXPECT_EQ(rewritten(file, fills), "time,a\n3,30\n1,10\n2,20\n");
  EXPECT_EQ(cells(read(rewritten(file, fills, "out.npy"))), "30|10|20");
}

TEST_F(WideCsv, MergesRepeatedTimes) {
  EXPECT_EQ(filled("time,a,b\n1,5,\n1,5.0,6\n2,,7\n"), "time,a,b\n1,5,6\n1,5.0,6\n2,99,7\n");
  const std::string clash = "time,a,b\n1,10,0\n2,0,0\n1,30,0\n";
  expect_rejected(clash, {"line 4", "line 2", "--duplicates"});
  EXPECT_EQ(cells(read(clash, {.duplicates = Duplicates::mean})), "20 0|0 0");
  EXPECT_EQ(filled(clash, {.duplicates = Duplicates::mean}), clash);
}

TEST_F(WideCsv, StepPutsRowsOnAGrid) {
  EXPECT_EQ(filled("time,a\n2024/01/01 00:00:02,1.0\n2024/01/01 00:04:59,2\n2024/01/01 00:15:07,4",
                   {.step = 300}),
            "time,a\n2024/01/01 00:00:00,1.0\n2024/01/01 00:05:00,2\n2024/01/01 00:10:00,99\n"
            "2024/01/01 00:15:00,4\n");
  EXPECT_EQ(filled("t,a\n0,1\n1,2\n10,5\n", {.duplicates = Duplicates::sum, .step = 10}),
            "t,a\n0,3\n10,5\n");
  EXPECT_EQ(filled("t,a\n0.4,1\n0.2,2\n0.1,5\n", {.step = 0.1}),
            "t,a\n0.4,1\n0.3,99\n0.2,2\n0.1,5\n");
  expect_rejected("t,a\n0,1\n1000000000000,2\n", {"--step"}, {.step = 1e-3});
  expect_error(ErrorKind::bad_option, {"--step"}, [&] { read("id,a\nx,1\n", {.step = 1}); });
}

TEST_F(WideCsv, TimeMayRunAlongTheColumns) {
  const TableFile file = read("host,1970-01-01,1970-01-03\na,1,\nb,3,4\nc,,6\n", {.time_axis = 1});
  EXPECT_EQ(cells(file), "1 3 _|_ 4 6");
  EXPECT_EQ(axis(file).times, (Times{0, 172800}));
  EXPECT_EQ(rewritten(file, DenseMatrix<float>{2, 3, {0, 0, 5, 2, 0, 0}}),
            "host,1970-01-01,1970-01-03\na,1,2\nb,3,4\nc,5,6\n");
}

TEST_F(WideCsv, RejectsWhatItCannotRead) {
  expect_rejected("", {"empty"});
  expect_rejected("time,a\n", {"no data"});
  expect_rejected("id,a,b\nx,1,2\ny,3\n", {"line 3", "2 fields"});
  expect_rejected("id,a\nx,1\ny,2O\nz,3\n", {"line 3", "2O", "\"a\"", "--missing"});
  expect_rejected("id,a,b\nx,1,inf\ny,1,-inf\n", {"line 2", "infinite"});
  expect_rejected("id,a\nx,1\ny,1e999\n", {"line 3", "infinite"});
  expect_rejected("id,a,b\nx,(1),1\ny,(2),2\n", {"line 2", "-1234.5"});
  for (const std::string typo : {".", "-.", "1.2.3", "1-2", "--1", "1/2", "1:2", "1 2"}) {
    expect_rejected("a long enough header,a\nx,1\ny," + typo + "\nz,3\n", {"line 3", typo});
  }
  expect_rejected("id,a\n\"x,1\ny,2\n", {"line 2", "quote"});
  expect_rejected("time,a\n2024-02-28,1\n2024-02-30,2\n2024-03-01,3\n", {"line 3", "2024-02-30"});
  expect_rejected("t,a\n2024-01-01T00:00Z,1\n2024-01-01T01:00,2\n2024-01-01T02:00Z,3\n", {"zone"});
  expect_rejected("id,a\nx,word\n", {"no column of numbers"});
  expect_rejected("\xff\xfei", {"UTF-16"});
}

TEST_F(WideCsv, LargeFilesAreCutBetweenRecordsAtAnyThreadCount) {
  // Nearly every line end is inside quotes, so that first guesses at a cut are wrong.
  const std::string note = "\"" + std::string(40, '\n') + "x,\"\"1\"\"\n\"";
  std::string text = "id,note,a\n";
  std::string expected = text;
  constexpr int rows = 70'000;
  for (int row = 0; row < rows; ++row) {
    const std::string start = "r" + std::to_string(row) + "," + note + ",";
    text += start + (row % 2 == 0 ? "1\n" : "\n");
    expected += start + (row % 2 == 0 ? "1\n" : "99\n");
  }
  for (const int threads : {1, 3}) {
    context.threads = threads;
    EXPECT_TRUE(filled(text) == expected);
    expect_rejected(text + "z,word,1,2\n", {"line " + std::to_string(42 * rows + 2)});
  }
}

}  // namespace
}  // namespace gapless

#include "io/file_fixture.hpp"

namespace gapless {
namespace {

using LongCsv = FileFixture;

TEST_F(LongCsv, MissingLinesFollowTheOrderOfTheFile) {
  EXPECT_EQ(filled("time,host,value\n1,b,1.0\n1,a,2\n2,a,NA\n4,b,0\n"),
            "time,host,value,status\n1,b,1.0,known\n1,a,2,known\n2,b,99,filled\n2,a,99,filled\n"
            "3,b,99,filled\n3,a,99,filled\n4,b,0,known\n4,a,99,filled\n");
  EXPECT_EQ(filled("host;time;value\r\nb;3;1\r\nb;1;2\r\na;2;3\r\n"),
            "host;time;value;status\r\nb;3;1;known\r\nb;2;99;filled\r\nb;1;2;known\r\n"
            "a;3;99;filled\r\na;2;3;known\r\na;1;99;filled\r\n");
  EXPECT_EQ(filled("time,host,value\n2,a,1\n1,b,2\n2,b,3\n3,a,4\n3,b,5\n"),
            "time,host,value,status\n2,a,1,known\n1,b,2,known\n2,b,3,known\n3,a,4,known\n"
            "3,b,5,known\n1,a,99,filled\n");
}

TEST_F(LongCsv, TheOrderOfLinesDoesNotChangeTheTable) {
  EXPECT_EQ(cells(read("time,host,value\n1,a,1\n1,b,2\n2,a,3\n")), "1 2|3 _");
  EXPECT_EQ(cells(read("time,host,value\n1,b,2\n2,a,3\n1,a,1\n")), "1 2|3 _");
}

TEST_F(LongCsv, AddedTimesAreSpelledLikeTheirNeighbours) {
  const auto added = [&](const std::string& first, const std::string& last, double step) {
    const std::string text = "ts,id,value\n" + first + ",a,1\n" + last + ",a,2\n";
    return read(text, {.step = step}).table().row_labels.at(1);
  };
  EXPECT_EQ(added("2024-02-28T23:00+02:00", "2024-03-01T23:00+02:00", 86400),
            "2024-02-29T23:00+02:00");
  EXPECT_EQ(added("2024-01-01", "2024-01-02", 43200), "2024-01-01 12:00");
  EXPECT_EQ(added("1700000000000", "1700000001000", 0.5), "1700000000500");
  EXPECT_EQ(added("1700000000000000000", "1700000002000000000", 1), "1700000001000000000");
  EXPECT_EQ(added("20240131", "20240202", 86400), "20240201");
}

TEST_F(LongCsv, TimesWithinOneHourReadAsInAWideTable) {
  for (const std::string ending : {"", ":07", ":07.25", ":07,5", ":07+05:30", " PM", ":59.001Z"}) {
    std::string wide = "time;a\n";
    std::string lines = "time;id;value\n";
    for (const char* minute : {"11:58", "11:59", "12:00", "12:01", "12:17"}) {
      const std::string time = std::string("2024-03-01 ").append(minute).append(ending);
      wide += time + ";1\n";
      lines += time + ";a;1\n";
    }
    const std::vector<double> expected = axis(read(wide, {.step = 60})).times;
    const std::vector<double> times = axis(read(lines, {.step = 60})).times;
    ASSERT_EQ(times.size(), expected.size()) << ending;
    for (std::size_t row = 0; row < times.size(); ++row)
      EXPECT_NEAR(times[row], expected[row], 1e-6);
  }
  expect_rejected(
      "time,id,value\n2024-03-01 11:58,a,1\n2024-03-01 11:59,a,1\n2024-03-01 11:61,a,1\n",
      {"line 4"});
}

TEST_F(LongCsv, FindsObviousColumns) {
  EXPECT_EQ(read("time,source,target,load\n1,A,B,5\n1,B,A,6\n").table().column_labels,
            (Texts{"A->B", "B->A"}));
  EXPECT_EQ(read("ts,device,port,octets\n1,r1,1,5\n1,r1,2,6\n").table().column_labels,
            (Texts{"r1/1", "r1/2"}));
  EXPECT_EQ(cells(read("userId,movieId,rating,timestamp\n1,1,4.5,9\n2,7,3,9\n")), "4.5 _|_ 3");
  EXPECT_EQ(read("time,value\n1,5\n2,6\n").format(), "wide CSV");
  EXPECT_EQ(read("time,load,temperature\n1,5,6\n2,6,7\n").format(), "wide CSV");
  EXPECT_EQ(read("user,s0,s1\nu0,5,6\nu1,6,7\n").format(), "wide CSV");
}

TEST_F(LongCsv, OptionsNameTheColumns) {
  const std::string text = "at,box,in,out,status\n1,x,1,2,ok\n2,y,3,4,ok\n";
  EXPECT_EQ(filled(text, {.time = "at", .keys = {"BOX"}, .values = {"out"}}),
            "at,box,in,out,status,fill_status\n1,x,1,2,ok,known\n1,y,,99,,filled\n"
            "2,x,,99,,filled\n2,y,3,4,ok,known\n");
  expect_error(ErrorKind::bad_option, {"--value", "\"octets\"", "\"out\""},
               [&] { read(text, {.values = {"octets"}}); });
  EXPECT_EQ(cells(read(text, {.time = "at", .keys = {"box"}})), "1 2 _ _|_ _ 3 4");
  expect_error(ErrorKind::bad_option, {"--value"},
               [&] { read(text, {.row = "at", .column = "box"}); });
}

TEST_F(LongCsv, TripletsMakeASparseTableWithTextLabels) {
  const std::string lines = "7,a,0\n007,b,2\nNA,a,3\n9007199254740993,a,4\nr1:xe-0/0/1,b,\n";
  const TableFile file = read("row,column,value\n" + lines);
  EXPECT_TRUE(std::holds_alternative<SparseMatrix>(file.table().values));
  EXPECT_EQ(cells(file), "0 _|_ 2|3 _|4 _|_ _");
  EXPECT_EQ(rewritten(file, SparseMatrix{5, 2, {0, 2, 2, 2, 2, 3}, {0, 1, 1}, {5, 6, 7}}),
            "row,column,value,status\n7,a,0,known\n007,b,2,known\nNA,a,3,known\n"
            "9007199254740993,a,4,known\nr1:xe-0/0/1,b,7,filled\n7,b,6,filled\n");
}

TEST_F(LongCsv, RepeatsMergeAndClashesNameBothLines) {
  for (const std::string header : {"time,id,value", "row,column,value"}) {
    EXPECT_EQ(filled(header + "\n1,a,\n1,a,10\n1,a,10.0\n"), header + ",status\n1,a,10,known\n");
    const std::string clash = header + "\n1,a,10\n\n1,b,0\n1,a,30\n1,a,5\n";
    expect_rejected(clash, {"line 5", "line 2", "--duplicates"});
    EXPECT_EQ(cells(read(clash, {.duplicates = Duplicates::sum})), "45 0");
    EXPECT_EQ(cells(read(clash, {.duplicates = Duplicates::last})), "5 0");
    EXPECT_EQ(filled(clash, {.duplicates = Duplicates::mean}),
              header + ",status\n1,a,15,known\n1,b,0,known\n");
  }
}

TEST_F(LongCsv, AStrayTimeIsReportedAndBuildsNoGrid) {
  const TableFile file = read(
      "time,id,value\n2024-01-01 00:00:00,a,1\n2024-01-01 00:00:01,a,1\n1970-01-01 00:00:00,a,1\n"
      "2024-01-01 00:00:02,a,1\n2024-01-01 00:00:04,a,1\n");
  EXPECT_EQ(cells(file), "1|1|1|1|_|1");
  expect_warning(file, {"line 4", "1970"});
}

TEST_F(LongCsv, UnevenTimesNeedAStep) {
  const std::string text = "time,id,value\n2,a,1\n299,a,2\n607,a,3\n";
  expect_warning(read(text), {"--step"});
  EXPECT_EQ(filled(text, {.step = 300}),
            "time,id,value,status\n0,a,1,known\n300,a,2,known\n600,a,3,known\n");
}

TEST_F(LongCsv, UnreadableTimesAreNotTakenForLabels) {
  const std::string text = "time,host,value\nJan 3 10:00,a,1\nJan 3 10:00,b,2\n";
  expect_rejected(text, {"line 2", "Jan 3 10:00", "--row"});
  EXPECT_EQ(cells(read(text, {.row = "time"})), "1 2");
}

TEST_F(LongCsv, ChunksAgreeOnLabels) {
  std::string text = "time,port,value\n";
  std::string expected = "time,port,value,status\n";
  for (int cell = 0; cell < 300'000; ++cell) {
    const std::string place = std::to_string(cell / 300) + ",p" + std::to_string(cell % 300) + ",";
    const bool is_known = cell < 300 || cell % 7 != 0;
    if (is_known) text += place + std::to_string(cell) + "\n";
    expected += place + (is_known ? std::to_string(cell) + ",known\n" : "99,filled\n");
  }
  for (const int threads : {1, 3}) {
    context.threads = threads;
    EXPECT_TRUE(filled(text) == expected);
  }
  expect_rejected(text + "0,p1,8\n", {"line 3;"});
}

TEST_F(LongCsv, NamesLinesThatAreNotData) {
  expect_rejected("Ids,,Values\nrow,column,value\na,x,1\nb,y,2\n", {"line 2", "the header"},
                  {.csv = {.skipped_lines = 0}});
  expect_rejected("row,column,value\n,,-\na,x,1\n", {"line 2", "units"});
}

TEST_F(LongCsv, ListsTheHoles) {
  const TableFile file = read("time,id,value\n1,\"a,b\",1\n2,c,2\n");
  const DenseMatrix<double> fills{2, 2, {1, 0.5, hole<>, 2}};
  const Intervals intervals{DenseMatrix<double>{2, 2, {1, 0.25, hole<>, 2}},
                            DenseMatrix<double>{2, 2, {1, 0.75, hole<>, 2}}};
  EXPECT_EQ(
      written("cells.csv",
              [&](const std::string& to, Outputs& outputs) {
                file.write_cells(context, fills, intervals, to, outputs);
              }),
      "row,column,value,lower,upper,status\n1,c,0.5,0.25,0.75,filled\n2,\"a,b\",,,,unfilled\n");
}

TEST_F(LongCsv, AnswersWantedCells) {
  const TableFile file = read("user,item,stars\n7,a,1.25\n007,b,2\n");
  const WantedCells wanted(context, put("item,why,user\na,x,007\nb,y,new\na,z,7\n"), file);
  std::vector<std::int64_t> places;
  for (const Cell cell : wanted.cells()) places.insert(places.end(), {cell.row, cell.column});
  EXPECT_EQ(places, (std::vector<std::int64_t>{1, 0, Cell::unseen, 1, 0, 0}));
  const std::vector<Answer> answers = {
      {3, CellStatus::filled}, {2, CellStatus::fallback}, {1.25, CellStatus::known}};
  EXPECT_EQ(written("answers.csv",
                    [&](const std::string& to, Outputs& outputs) {
                      wanted.write_answers(answers, false, to, outputs);
                    }),
            "item,why,user,value,status\na,x,007,3,filled\nb,y,new,2,fallback\na,z,7,1.25,known\n");
  EXPECT_EQ(WantedCells(context, put("7,b\n007,a\n"), file).cells().size(), 2U);
}

TEST_F(LongCsv, WantedCellsHaveOneHeaderAtMost) {
  const TableFile file = read("user,item,stars\n7,i1,1\n8,i2,2\n");
  const auto expect_refusal = [&](const std::string& list, const Texts& parts) {
    expect_error(ErrorKind::bad_input, parts, [&] { WantedCells(context, put(list), file); });
  };
  expect_refusal("Wanted in 2024,\n7,i2\n", {"line 1", "title"});
  for (const std::string above : {"Wanted cells,", "sep=,", "who,what"}) {
    EXPECT_EQ(WantedCells(context, put(above + "\nuser,item\n7,i2\n"), file).cells().size(), 1U);
  }
  expect_refusal("user,item\n(number),(code)\n7,i2\n", {"line 2", "second header"});
  EXPECT_EQ(WantedCells(context, put("who,what\n9,i3\n7,i2\n"), file).cells().size(), 2U);

  const TableFile of_words = read("user,item,stars\nann,tea,1\nbob,jam,2\n");
  EXPECT_EQ(WantedCells(context, put("user,item\neve,ham\n"), of_words).cells().size(), 1U);
}

TEST_F(LongCsv, WantedTimesMayBeSpelledOtherwise) {
  const TableFile file = read("time,source,target,value\n2024-01-01,A,B,1\n2024-01-02,B,A,1\n");
  for (const char* list : {"time,source,target\n2024/01/02 00:00,B,A\n", "t,s\n2024-01-02,B->A"}) {
    const WantedCells wanted(context, put(list), file);
    EXPECT_EQ(wanted.cells()[0].row, 1);
    EXPECT_EQ(wanted.cells()[0].column, 1);
  }
}

}  // namespace
}  // namespace gapless

#include "gapless/examine.hpp"
#include "io/file_fixture.hpp"

namespace gapless {
namespace {

using CsvDialects = FileFixture;
using namespace std::string_literals;

ReadOptions with(const CsvOptions& csv) {
  return {.csv = csv};
}

TEST_F(CsvDialects, SkipsWhatSurroundsTheTable) {
  for (const char* text : {
           "Report\nid,a,b\nx,1,\ny,3,4\n",
           "Report,,\n,,\nid,a,b\nx,1,\ny,3,4\n",
           "Site,Berlin,\nEvery,300,\n\nid,a,b\nx,1,\ny,3,4\n",
           "Details,Values,\nid,a,b\nx,1,\ny,3,4\n",
           "# one, two, three\n#x\nid,a,b\n# said,\"so\nx,1,\n#more\ny,3,4\n# end",
           "#id,a,b\nx,1,\ny,3,4\n",
           "# made: today\n# id a b\nx 1 NA\ny 3 4\n",
           "id,a,b\n,kW,m/s\nx,1,\ny,3,4\n",
           "\"sep=|\"\r\nid|a|b\r\nx|1|\r\ny|3|4\r\n\x1a",
           "sep=;\n\"id\";\"a\";\"b\"\nid,a,b\nx;1;\ny;3;4\n",
           "\xef\xbb\xbfLog\nid,a,b\nx,1,\n\xef\xbb\xbfLog\nid,a,b\ny,3,4\n",
           "id,a,b\nx,1,\nID,\"A\",B\ny,3,4\n",
           "\"a\" \"b\"\n\"1\" 1 NA\n\"2\" 3 4\n",
           "id,a,b\nx,1,,\ny,3,4,\n",
           "id,a,b,\nx,1,\ny,3,4,\n",
           "id,a,b\rx,1,\ny,3,4\r\n",
           "id,a,b\r\r\nx,1,\r\r\ny,3,4\r\r\n",
           "  id   a   b\n   x   1   -\n   y \t3   4  \n",
           "id a b\nx 1 \ny 3 4\n",
       }) {
    const TableFile file = read(text);
    EXPECT_EQ(cells(file), "1 _|3 4") << text;
    EXPECT_EQ(file.table().column_labels, (Texts{"a", "b"})) << text;
  }
  EXPECT_EQ(cells(read("id,a,note\nx,1,so;\ny,2,\n")), "1|2");
  EXPECT_EQ(cells(read("Sales\ncountry,2019,2020\nx,1,2\ny,3,4\n")), "1 2|3 4");
}

TEST_F(CsvDialects, SkipsNoData) {
  EXPECT_EQ(cells(read("1,2\n1,2\n")), "1 2|1 2");
  EXPECT_EQ(cells(read(",\n1,2\n")), "_ _|1 2");
  EXPECT_EQ(cells(read("id,a\n#1,1\n#red,2\nx,3\n")), "1|2|3");
  EXPECT_EQ(cells(read("#id,a\n#red,2\nx,3\n")), "2|3");
  EXPECT_EQ(cells(read("a\n1\n#N/A\n\n4\n\"\"\n\n \n")), "1|_|_|4|_");
  expect_warning(read("id,a\nx,1\n# of calls,2\n"), {"line 3", "comment"});
  expect_rejected("Loads,,\n,,\n1,2,3\n", {"line 1", "--skip 2", "--header yes"});
  expect_rejected("t,a,b\n1,1,2\n2,3,4\nt,b,a\n3,1,2\n", {"line 4", "another header"});
  // An unquoted decimal comma shifts the fields.
  expect_rejected("id,a\nx,1,5\ny,2,5\n", {"line 2", "3 fields"});
  expect_rejected("id,a,b\nx,1,2\ny,1,5,\n", {"line 3", "4 fields"});
  expect_rejected("t a b\n1 5 6\n2   6\n3  5  6\n", {"line 3", "NA"});
}

TEST_F(CsvDialects, OptionsSayWhereTheTableStarts) {
  EXPECT_EQ(cells(read("7,8\n1,2\n", with({.skipped_lines = 1}))), "1 2");
  EXPECT_EQ(cells(read("7,8\n1.5,2\n", with({.has_header = true}))), "1.5 2");
  EXPECT_EQ(cells(read("x,1\ny,2\n", with({.has_header = false}))), "1|2");
  EXPECT_EQ(cells(read("id:a\nx:1\n", with({.delimiter = ':'}))), "1");
  expect_rejected("a\n", {"--skip"}, with({.skipped_lines = 5}));
}

TEST_F(CsvDialects, FindsTheDecimalMark) {
  for (const char* text : {"id;a;b\nx;1.234;-0,5\n", "id;a;b\nx;1,234;-.5\n",
                           "id,a,b\nx,\"1,234\",-0.500\n", "id,a,b\nx,1234,\"-0,5\"\n",
                           "id\ta\tb\nx\t1 234\t\xe2\x88\x92"
                           "0,5\n",
                           "id;a;b\nx;1'234.0;-5e-1\n",
                           "id;a;b\n1.10;1\xa0"
                           "234;-5,0E-1\n"}) {
    EXPECT_EQ(cells(read(text)), "1234 -0.5") << text;
  }
  EXPECT_EQ(cells(read("id,a\nx,\"1,23,456\"\n")), "123456");
  EXPECT_EQ(cells(read("id\ta\nx\t1.234\n")), "1.234");
  expect_rejected("id;a\nx;1,5\ny;2,5\nz;3.5\n", {"line 4", "--decimal point"});
}

TEST_F(CsvDialects, TimesHaveTheDecimalMarkToo) {
  EXPECT_EQ(axis(read("step;a\n999;1,5\n1.000;2\n")).times, (std::vector<double>{999, 1000}));
  EXPECT_EQ(filled("t;a\n0,5;1\n1;2\n2;3\n", {.step = 0.5}), "t;a\n0,5;1\n1;2\n1,5;99\n2;3\n");
}

TEST_F(CsvDialects, AsksWhereNoNumberSettlesTheMark) {
  for (const char* text : {"id;a\nx;1,234\n", "id;a\nx;1.234\n", "id,a\nx,\"1,234\"\n",
                           "id\ta\nx\t1.234\ny\t987\n", "a\n1,5\n2,5\n"}) {
    expect_rejected(text, {"line 2", "--decimal"});
  }
  EXPECT_EQ(cells(read("id;a\nx;1,234\n", with({.decimal_mark = ','}))), "1.234");
  EXPECT_EQ(cells(read("id;a\nx;1,234\n", with({.decimal_mark = '.'}))), "1234");
  EXPECT_EQ(cells(read("a\n1,5\n2\n", with({.decimal_mark = ','}))), "1.5|2");
}

TEST_F(CsvDialects, HeedsWhatComesLate) {
  std::string start = "id;a\n";
  for (int row = 0; row < 150'000; ++row) start += "r" + std::to_string(row) + ";7\n";
  const TableFile file = read(start + "y;1.234\nZ\xfcrich;0,5\n");
  EXPECT_EQ(value_at(file.table().values, 150'000, 0), 1234);
  EXPECT_EQ(file.table().row_labels.back(), "Zürich");
  expect_rejected(start + "y;1.234\n", {"line 150002", "--decimal"});
}

TEST_F(CsvDialects, ReadsOtherEncodings) {
  const std::string russian = "id,\xef\xee\xf0\xf2\nx,\ny,1\n";
  expect_warning(read(russian), {"--encoding"});
  const ReadOptions cyrillic = with({.encoding = "windows-1251"});
  EXPECT_EQ(read(russian, cyrillic).table().column_labels, Texts{"порт"});
  EXPECT_EQ(filled(russian, cyrillic), "id,\xef\xee\xf0\xf2\nx,99\ny,1\n");
  EXPECT_EQ(read("id,\x80\nx,1\n").table().column_labels, Texts{"€"});
  EXPECT_EQ(filled("id,\x81\nx,\n"), "id,\x81\nx,99\n");
  expect_rejected(
      "\xff\xfe"
      "a\0\n\0\0\xd8\n\0"s,
      {"UTF-16LE", "line 2"});
  expect_error(ErrorKind::bad_option, {"iconv -l"}, [&] { read("1\n", with({.encoding = "x"})); });
}

TEST_F(CsvDialects, AddedLinesKeepTheDialect) {
  const TableFile file = read("Log\r\ntime;host;value\r\n1;=a;1,5;\r\n2;b;2;\r\n");
  const std::string text = rewritten(file, everywhere(file, 0.25));
  EXPECT_EQ(text,
            "Log\r\ntime;host;value;status\r\n1;=a;1,5;known\r\n1;b;0,25;filled\r\n"
            "2;'=a;0,25;filled\r\n2;b;2;known\r\n");
  EXPECT_EQ(read(text).table().column_labels, (Texts{"=a", "b"}));

  const TableFile spaced =
      read("time a note\n2024-01-01 00:00 1 x\n2024-01-01 00:10 2 y\n", {.step = 300});
  EXPECT_EQ(rewritten(spaced, everywhere(spaced, 9)),
            "time a note\n2024-01-01 00:00 1 x\n2024-01-01 00:05 9 NA\n2024-01-01 00:10 2 y\n");
  const TableFile aligned = read("id    a\nx,y  1,5\nz     -\n");
  EXPECT_EQ(rewritten(aligned, everywhere(aligned, 0.5), "out.csv"),
            "id,a\n\"x,y\",\"1,5\"\nz,\"0,5\"\n");
}

TEST_F(CsvDialects, ExaminingGoesOnPastDoubts) {
  const Examination found = examine(context, put("time;a\n1;1,234\n1;2,345\n2;down\n3;5\n"));
  EXPECT_EQ(found.options,
            (Texts{"--decimal", "comma", "--missing", "down", "--duplicates", "mean"}));
  EXPECT_EQ(found.doubts.size(), 3U);
  EXPECT_EQ(found.file ? cells(*found.file) : "", "1.7895|_|5");
}

}  // namespace
}  // namespace gapless

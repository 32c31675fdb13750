#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "core/descriptor.hpp"
#include "io/file_fixture.hpp"
#include "io/output.hpp"
#include "support/public_data.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

class Files : public FileFixture {
 protected:
  std::string stored(const std::string& name, const std::string& bytes) {
    return written(name, [&](const std::string& to, Outputs& outputs) {
      open_output(outputs, to).write(bytes);
    });
  }

  std::string table_as(const std::string& name, const Table& table) {
    return written(name, [&](const std::string& to, Outputs& outputs) {
      write_table(context, table, to, outputs);
    });
  }
};

TEST_F(Files, OutputsAppearOnlyOnCommit) {
  const std::string old = put("old");
  {
    Outputs outputs;
    open_output(outputs, old).write("new");
    open_output(outputs, path("other")).write("new");
  }
  EXPECT_EQ(contents(old), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, LinksAndPermissionsSurvive) {
  const std::string target = put("old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(fs::path(target).filename(), path("link"));
  stored("link", "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(contents(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, PipesAreWrittenThrough) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), 0600), 0);
  const Descriptor reader(::open(path("pipe").c_str(), O_RDONLY | O_NONBLOCK));
  Outputs outputs;
  open_output(outputs, path("pipe")).write("abc");
  outputs.commit();
  std::array<char, 8> bytes{};
  EXPECT_EQ(::read(reader.number(), bytes.data(), bytes.size()), 3);
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

TEST_F(Files, DashIsStandardInputAndOutput) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const Descriptor source(ends[0]);
  ASSERT_EQ(::write(Descriptor(ends[1]).number(), "1,\n", 3), 3);
  const Descriptor saved(::dup(STDIN_FILENO));
  ::dup2(source.number(), STDIN_FILENO);
  const TableFile file(context, "-");
  ::dup2(saved.number(), STDIN_FILENO);

  ::testing::internal::CaptureStdout();
  Outputs outputs;
  file.write_filled(context, everywhere(file, 2), "-", outputs);
  outputs.commit();
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "1,2\n");
}

TEST_F(Files, RefusesPathsThatCannotWork) {
  Outputs outputs;
  open_output(outputs, path("a"));
  expect_error(ErrorKind::bad_option, {"two outputs"}, [&] { open_output(outputs, path("./a")); });
  expect_error(ErrorKind::bad_option, {"no/a"}, [&] { open_output(outputs, path("no/a")); });
  expect_error(ErrorKind::bad_option, {"directory"}, [&] { open_output(outputs, folder); });
  expect_error(ErrorKind::bad_input, {"absent"}, [&] { TableFile(context, path("absent")); });
  expect_error(ErrorKind::bad_input, {"folder"}, [&] { TableFile(context, folder); });
  const std::string input = put("1,\n");
  const TableFile file(context, input);
  expect_error(ErrorKind::bad_option, {"is an input"},
               [&] { file.write_cells(context, everywhere(file, 2), {}, input, outputs); });
}

TEST_F(Files, GzipIsKnownByItsContents) {
  const std::string packed = stored("a.gz", "1,2\n");
  EXPECT_EQ(cells(read(packed + stored("b.gz", "3,\n"))), "1 2|3 _");
  for (std::size_t size = 2; size < packed.size(); ++size) {
    expect_rejected(packed.substr(0, size), {"cut short"});
  }
  std::string damaged = packed;
  damaged[damaged.size() - 6] ^= 1;
  expect_rejected(damaged, {"damaged"});
}

TEST_F(Files, ReportsProgressAndStops) {
  double fraction = 0;
  context.progress = [&](const Progress& progress) { fraction = progress.fraction; };
  read("1,2\n");
  EXPECT_EQ(fraction, 1);
  context.should_stop = [] { return true; };
  expect_error(ErrorKind::interrupted, {}, [&] { read("1,2\n"); });
}

TEST_F(Files, WrittenTablesReadBack) {
  Table table{DenseMatrix<double>{2, 2, {hole<>, 0.1, 0, 1e20}}};
  for (const char* name : {"t.csv", "t.tsv", "t.npy", "t.mtx", "t.CSV.gz", "t.npy.gz"}) {
    EXPECT_EQ(cells(read(table_as(name, table))), "_ 0.1|0 1e+20") << name;
  }
  table.column_labels = {"a", "b,c"};
  table.time = TimeAxis{{0, 300}, true};
  EXPECT_EQ(table_as("t.csv", table),
            "time,a,\"b,c\"\n1970-01-01 00:00:00,,0.1\n1970-01-01 00:05:00,0,1e+20\n");
  EXPECT_EQ(table_as("t.csv", {SparseMatrix{2, 2, {0, 0, 1}, {1}, {5}}, {"u", "v"}}),
            "row,column,value\nv,1,5\n");
}

TEST_F(Files, ATableFromMemoryIsWrittenWithItsFills) {
  const TableFile file(Table{DenseMatrix<double>{1, 2, {hole<>, 2}}, {"r"}, {"a", "b"}}, "mine");
  for (const char* name : {"t.csv", "t.npy", "t.mtx"}) {
    const std::string bytes = written(name, [&](const std::string& to, Outputs& outputs) {
      file.write_filled(context, DenseMatrix<double>{1, 2, {1, 2}}, to, outputs);
    });
    EXPECT_EQ(cells(read(bytes)), "1 2") << name;
  }
}

TEST_F(Files, PublicTablesComeBackUnchanged) {
  const fs::path data = gapless::testing::public_data();
  if (!fs::exists(data / "aqi36")) GTEST_SKIP() << "no files at " << data;
  for (const auto& [name, has_time] : {std::pair{"aqi36/pm25_missing.csv.gz", true},
                                       {"hangzhou/passengers.csv.gz", true},
                                       {"abilene/demand-day1.csv.gz", true},
                                       {"latency/wsdream.csv.gz", false}}) {
    const TableFile file(context, data / name);
    EXPECT_EQ(file.table().time.has_value(), has_time) << name;
    EXPECT_EQ(file.warnings(), Texts{}) << name;
    EXPECT_TRUE(cells(read(rewritten(file, file.table().values))) == cells(file)) << name;
  }
}

}  // namespace
}  // namespace gapless

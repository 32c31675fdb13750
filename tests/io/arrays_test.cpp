#include <algorithm>

#include "io/file_fixture.hpp"
#include "support/public_data.hpp"

namespace gapless {
namespace {

using Npy = FileFixture;
using MatrixMarket = FileFixture;

template <class T>
std::string npy(const std::string& type, const std::string& shape, const std::vector<T>& values,
                const std::string& fortran = "False") {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }";
  header.resize(117, ' ');
  std::string bytes = std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + '\n';
  for (const T& value : values) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
    if (type[0] == '>') std::reverse(bytes.end() - sizeof(T), bytes.end());
  }
  return bytes;
}

TEST_F(Npy, KeepsPrecisionAndShape) {
  const std::string floats = npy<float>("<f4", "2, 2", {0.1F, hole<float>, 0, 4});
  EXPECT_TRUE(std::holds_alternative<DenseMatrix<float>>(read(floats).table().values));
  EXPECT_EQ(filled(floats), npy<float>("<f4", "2, 2", {0.1F, 99, 0, 4}));
  EXPECT_EQ(filled(npy<double>("<f8", "2,", {hole<>, 0.1})), npy<double>("<f8", "2,", {99, 0.1}));
}

TEST_F(Npy, ReadsOtherTypesAndOrders) {
  EXPECT_EQ(cells(read(npy<double>(">f8", "1, 2", {1.5, -2}))), "1.5 -2");
  EXPECT_EQ(cells(read(npy<std::int16_t>(">i2", "2, 3", {1, 2, 3, 4, 5, -6}, "True"))),
            "1 3 5|2 4 -6");
  EXPECT_EQ(cells(read(npy<std::uint8_t>("|u1", "2,", {0, 255}), {.missing = {"255"}})), "0|_");
}

TEST_F(Npy, MarksEitherAxisAsTime) {
  const std::string bytes = npy<double>("<f8", "1, 3", {1, hole<>, 3});
  EXPECT_FALSE(read(bytes).table().time);
  EXPECT_EQ(axis(read(bytes, {.time_axis = 0})).times.size(), 1U);
  EXPECT_EQ(axis(read(bytes, {.time_axis = 1})).times.size(), 3U);
  EXPECT_EQ(filled(bytes, {.time_axis = 1}), npy<double>("<f8", "1, 3", {1, 99, 3}));
}

TEST_F(Npy, RejectsWhatItCannotRead) {
  const std::string good = npy<double>("<f8", "1, 2", {1, 2});
  for (std::size_t size = 6; size < good.size(); ++size) expect_rejected(good.substr(0, size), {});
  expect_rejected(npy<double>("<f8", "4294967296, 4294967296", {}), {"promises"});
  expect_rejected(npy<double>("<f8", "1, 1, 1", {1}), {"3 dimensions"});
  expect_rejected(npy<double>("<c8", "1,", {1}), {"c8"});
  expect_rejected(npy<double>("<f8", "1, 2", {1, HUGE_VAL}), {"[0, 1]", "inf"});
  expect_rejected(npy<std::int64_t>("<i8", "1,", {9007199254740993}), {"exactly"});
}

std::string coordinates() {
  return "%%MatrixMarket matrix coordinate real general\n";
}

TEST_F(MatrixMarket, KeepsEntriesAndAddsFills) {
  const std::string text = coordinates() + "% note\n2 2 3\n2 1 1.50\n1 1 0\n2 1 1.5\n";
  EXPECT_EQ(cells(read(text)), "0 _|1.5 _");
  EXPECT_EQ(filled(text), coordinates() + "% note\n2 2 4\n2 1 1.50\n1 1 0\n1 2 99\n2 2 99\n");
  const std::string array = "%%MatrixMarket matrix array real general\n2 2\n1.0\n";
  EXPECT_EQ(cells(read(array + "nan\n3\n4\n")), "1 3|_ 4");
  EXPECT_EQ(filled(array + "nan\n3\n4\n"), array + "99\n3\n4\n");
}

TEST_F(MatrixMarket, SpellsOutSymmetry) {
  EXPECT_EQ(cells(read("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1\n2 1 2\n",
                       {.duplicates = Duplicates::sum})),
            "1 2|2 _");
  EXPECT_EQ(filled("%%MatrixMarket matrix array integer skew-symmetric\n2 2\n5\n"),
            "%%MatrixMarket matrix array real general\n2 2\n0\n5\n-5\n0\n");
}

TEST_F(MatrixMarket, AHugeShapeStaysSparse) {
  const std::string text = coordinates() + "50000 50000 1\n50000 50000 1\n";
  const TableFile file = read(text);
  const Matrix& known = file.table().values;
  EXPECT_EQ(rewritten(file, known), text);
  EXPECT_EQ(rewritten(file, known, "out.csv"), "row,column,value\n50000,50000,1\n");
  expect_error(ErrorKind::bad_option, {"too large"}, [&] { rewritten(file, known, "out.npy"); });
  EXPECT_EQ(WantedCells(context, put("row,column\n50000,1\n"), file).cells()[0].row, 49999);
}

TEST_F(MatrixMarket, RejectsWhatItCannotRead) {
  expect_rejected(coordinates() + "2 2 1\n3 1 1\n", {"line 3", "from 1 to 2"});
  expect_rejected(coordinates() + "2 2 2\n1 1 1\n1 1 2\n", {"line 4", "line 3"});
  expect_rejected(coordinates() + "2 2 9000000000000\n1 1 1\n", {"ends after 1"});
  expect_rejected(coordinates() + "9000000000 2 0\n", {"line 2", "rows"});
  expect_rejected("%%MatrixMarket matrix array real general\n90000000 90000000\n1\n", {"ends"});
}

TEST_F(MatrixMarket, AgreesWithThePublicTestFiles) {
  const std::filesystem::path suite = gapless::testing::public_data() / "matrix-market";
  if (!std::filesystem::exists(suite)) GTEST_SKIP() << "no files at " << suite;
  const ReadOptions options{.duplicates = Duplicates::sum};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(suite)) {
    const std::string name = entry.path();
    if (!name.ends_with(".mtx")) continue;
    SCOPED_TRACE(name);
    if (entry.path().parent_path().filename() == "invalid" ||
        contents(name).find(" complex ") != std::string::npos) {
      expect_error(ErrorKind::bad_input, {name, "line"}, [&] { TableFile(context, name); });
      continue;
    }
    const TableFile file(context, name, options);
    EXPECT_EQ(cells(read(rewritten(file, file.table().values))), cells(file));
    const std::string twin = name.substr(0, name.size() - 4) + "_general.mtx";
    if (std::filesystem::exists(twin)) {
      EXPECT_EQ(cells(TableFile(context, twin)), cells(file));
    }
  }
}

}  // namespace
}  // namespace gapless

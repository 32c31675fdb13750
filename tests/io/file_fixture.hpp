#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "core/cells.hpp"
#include "gapless/error.hpp"
#include "gapless/files.hpp"

namespace gapless {

using Texts = std::vector<std::string>;

/// Gives each test a folder of its own, and short ways to pass text through the library.
class FileFixture : public testing::Test {
 protected:
  FileFixture() {
    std::string pattern = testing::TempDir() + "gapless-XXXXXX";
    folder = ::mkdtemp(pattern.data());
  }
  ~FileFixture() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder / name; }

  std::string put(const std::string& bytes) {
    std::string file = path("in" + std::to_string(++inputs_));
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

  static std::string contents(const std::string& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
  }

  TableFile read(const std::string& bytes, const ReadOptions& options = {}) {
    return {context, put(bytes), options};
  }

  /// Commits what `write(path, outputs)` stages, and returns the bytes.
  template <class Write>
  std::string written(const std::string& name, Write&& write) {
    Outputs outputs;
    write(path(name), outputs);
    outputs.commit();
    return contents(path(name));
  }

  std::string rewritten(const TableFile& file, const Matrix& filled,
                        const std::string& name = "out") {
    return written(name, [&](const std::string& to, Outputs& outputs) {
      file.write_filled(context, filled, to, outputs);
    });
  }

  static Matrix everywhere(const TableFile& file, double value) {
    const std::int64_t rows = row_count(file.table().values);
    const std::int64_t columns = column_count(file.table().values);
    return DenseMatrix<double>{rows, columns, std::vector<double>(rows * columns, value)};
  }

  /// The file that comes back when every hole is filled with 99.
  std::string filled(const std::string& bytes, const ReadOptions& options = {}) {
    const TableFile file = read(bytes, options);
    return rewritten(file, everywhere(file, 99));
  }

  /// Such as "1 2|3 _", where "_" is a hole.
  static std::string cells(const TableFile& file) {
    const Matrix& matrix = file.table().values;
    std::ostringstream text;
    for (std::int64_t row = 0; row < row_count(matrix); ++row) {
      for (std::int64_t column = 0; column < column_count(matrix); ++column) {
        text << (column > 0 ? " " : (row > 0 ? "|" : ""));
        const double value = value_at(matrix, row, column);
        std::isnan(value) ? text << '_' : text << value;
      }
    }
    return text.str();
  }

  static TimeAxis axis(const TableFile& file) { return file.table().time.value_or(TimeAxis{}); }

  static void expect_mentions(const std::string& message, const Texts& parts) {
    for (const std::string& part : parts) {
      EXPECT_NE(message.find(part), std::string::npos) << message << "\nlacks: " << part;
    }
  }

  static void expect_warning(const TableFile& file, const Texts& parts) {
    ASSERT_EQ(file.warnings().size(), 1U);
    expect_mentions(file.warnings().front(), parts);
  }

  template <class Action>
  static void expect_error(ErrorKind kind, const Texts& parts, Action&& action) {
    try {
      action();
      ADD_FAILURE() << "no error; expected " << testing::PrintToString(parts);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), kind) << error.what();
      expect_mentions(error.what(), parts);
    }
  }

  void expect_rejected(const std::string& bytes, Texts parts, const ReadOptions& options = {}) {
    parts.push_back(folder);
    expect_error(ErrorKind::bad_input, parts, [&] { read(bytes, options); });
  }

  Context context;
  std::filesystem::path folder;

 private:
  int inputs_ = 0;
};

}  // namespace gapless

#include "features_io/market_matrix.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "features_io/long_decimal.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

/// In the ways that programs print numbers.
std::string random_spelling(std::mt19937_64& random) {
  const double value = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())),
                                  static_cast<int>(random() % 120) - 120);
  const auto digits = random() % 24;
  switch (random() % 4) {
    case 0:
      return fmt::format("{}", value);
    case 1:
      return fmt::format("{:.{}E}", value, digits);
    case 2:
      return fmt::format("{:.{}f}", value, digits);
    default:
      return fmt::format("{:.17e}", value);
  }
}

TEST(LongDecimal, ReadsExactlyOrNotAtAll) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the same in every run.
  for (int trial = 0; trial < 300'000; ++trial) {
    std::string spelling = random_spelling(random);
    if (trial % 3 == 0) spelling[random() % spelling.size()] = "eE+-. x09"[random() % 9];
    const std::string text = std::string(31, '7') + "e" + spelling;
    double value = 0;
    if (read_long_decimal(std::string_view(text).substr(32), text, value)) {
      ASSERT_EQ(parse_number(spelling), value) << spelling;
    }
  }
}

TEST(MarketMatrix, SumsRepeatsInTheirOrderAtAnyThreadCount) {
  constexpr int side = 5000;
  constexpr int entries = 120'000;
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed): the same in every run.
  std::string text = fmt::format(
      "%%MatrixMarket matrix coordinate real skew-symmetric\n{0} {0} {1}\n", side, entries);
  std::map<std::pair<int, int>, double> cells;
  for (int entry = 0; entry < entries; ++entry) {
    const auto row = static_cast<int>(1 + random() % (side - 1));
    const auto column = static_cast<int>(random() % std::min(row, entry % 2 == 0 ? 3 : side));
    const std::string spelling = random_spelling(random);
    text += fmt::format("{} {} {}\n{}", row + 1, column + 1, spelling, entry % 99 ? "" : "%\n\n");
    cells[{row, column}] += parse_number(spelling).value_or(0);
    cells[{column, row}] -= parse_number(spelling).value_or(0);
  }
  SparseMatrix expected{side, side, std::vector<std::int64_t>(side + 1)};
  for (const auto& [cell, value] : cells) {
    expected.column_indices.push_back(cell.second);
    expected.values.push_back(value);
    ++expected.row_starts[cell.first + 1];
  }
  for (int row = 0; row < side; ++row) expected.row_starts[row + 1] += expected.row_starts[row];

  const MarketFile file(Input({}, "a.mtx", [&](const Input::Append& append) { append(text); }));
  for (const int threads : {1, 3}) {
    const auto [matrix, repeats] = read_market_matrix({.threads = threads}, file);
    EXPECT_EQ(repeats, std::int64_t{2} * entries - std::ssize(cells));
    EXPECT_TRUE(matrix.row_starts == expected.row_starts);
    EXPECT_TRUE(matrix.column_indices == expected.column_indices);
    EXPECT_TRUE(matrix.values == expected.values);
  }
}

}  // namespace
}  // namespace gapless

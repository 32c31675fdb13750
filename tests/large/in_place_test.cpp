#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>

#include "complete/tables.hpp"
#include "kernels/buffer.hpp"
#include "large/fill_in_place.hpp"
#include "scale/stand_in.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

const FillOptions settled{.rank = 3, .ridge = 0.05};

/// Just over the size from which a table stays on its device.
constexpr std::int64_t rows = 4099;
constexpr std::int64_t columns = 1031;

const Dense& truth() {
  static const Dense product = low_rank(rows, columns, 3);
  return product;
}

template <class T>
DenseMatrix<T> holed(const Dense& whole, double known = 0.5) {
  const Random random(7, 0);
  DenseMatrix<T> cells{whole.rows, whole.columns, {whole.values.begin(), whole.values.end()}};
  for (std::size_t place = 0; place < cells.values.size(); ++place) {
    if (random.uniform(place) >= known) cells.values[place] = hole<T>;
  }
  return cells;
}

/// Of the cells that were filled, having checked that the known ones are as they were.
template <class T>
double relative_error(const DenseMatrix<T>& before, const DenseMatrix<T>& after,
                      const Dense& whole) {
  double errors = 0;
  double sizes = 0;
  std::int64_t changed = 0;
  for (std::size_t place = 0; place < whole.values.size(); ++place) {
    if (!std::isnan(before.values[place])) {
      changed += before.values[place] != after.values[place];
    } else if (!std::isnan(after.values[place])) {
      errors += std::abs(after.values[place] - whole.values[place]);
      sizes += std::abs(whole.values[place]);
    }
  }
  EXPECT_EQ(changed, 0);
  return errors / sizes;
}

class InPlace : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda" && list_devices().gpus.empty()) return skip_without_gpu();
    team_.push_back(GetParam() == "cuda" ? open_gpu(0) : std::make_unique<StandIn>());
  }

  /// `cells` get whatever the device then holds, even after an error.
  template <class T>
  FilledInPlace fill_cells(DenseMatrix<T>& cells, const FillOptions& options,
                           std::optional<TimeAxis> time = {}) {
    const Buffer<T> held(*team_.front(), cells.values);
    const GpuTable table{{}, held.data(), cells.rows, cells.columns, std::move(time)};
    try {
      FilledInPlace result = fill_in_place_on({}, team_, options, table);
      cells.values = held.download();
      return result;
    } catch (const Error&) {
      cells.values = held.download();
      throw;
    }
  }

  Team team_;
};

TEST_P(InPlace, OneModelIsFittedWhereTheCellsLie) {
  const DenseMatrix<float> before = holed<float>(truth());
  DenseMatrix<float> cells = before;
  const auto [summary, model] = fill_cells(cells, settled);
  EXPECT_EQ(summary.device, team_.front()->name());
  EXPECT_EQ(summary.known, known_count(before));
  EXPECT_EQ(summary.filled, rows * columns - summary.known);
  EXPECT_EQ(known_count(cells), rows * columns);
  EXPECT_EQ(summary.warnings, std::vector<std::string>());
  const double error = relative_error(before, cells, truth());
  EXPECT_LT(error, 1e-3);
  EXPECT_NEAR(summary.holdout.value_or(Holdout{}).accuracy.nmae, error, error / 2);

  const Dense few =
      tabulate(20, columns, [](auto row, auto column) { return truth()(row, column); });
  const Dense later = holed<double>(few);
  const Dense predicted = std::get<Dense>(predict(on_cpu(), model, {later}).values);
  EXPECT_LT(relative_error(later, predicted, few), 1e-2);
}

TEST_P(InPlace, TheRankIsFoundOnASampleOfFewKnownCells) {
  const Dense before = holed<double>(truth(), 0.05);
  Dense cells = before;
  const FillSummary summary = fill_cells(cells, {.method = Method::als}).summary;
  EXPECT_EQ(summary.device, team_.front()->name());
  EXPECT_LT(relative_error(before, cells, truth()), 1e-2);
}

TEST_P(InPlace, EmptyLinesStayEmptyAndConstantOnesConstant) {
  Dense whole = truth();
  for (std::int64_t row = 0; row < rows; ++row) whole(row, 9) = 42;
  Dense before = holed<double>(whole);
  for (std::int64_t row = 0; row < rows; ++row) before(row, 5) = hole<>;
  for (std::int64_t column = 0; column < columns; ++column) before(rows - 1, column) = hole<>;
  Dense cells = before;
  FillOptions options = settled;
  options.precision = Precision::float64;
  const FillSummary summary = fill_cells(cells, options).summary;
  EXPECT_EQ(summary.unfilled, rows + columns - 1);
  EXPECT_EQ(known_count(cells), rows * columns - summary.unfilled);
  EXPECT_EQ(summary.warnings.size(), 2);
  for (std::int64_t row = 0; row < rows - 1; ++row) ASSERT_EQ(cells(row, 9), 42);
  EXPECT_LT(relative_error(before, cells, whole), 1e-3);
}

TEST_P(InPlace, AnEmptyTimeStepLiesBetweenItsNeighboursAndFillsWithinBounds) {
  Dense before = holed<double>(truth());
  for (std::int64_t column = 0; column < columns; ++column) before(7, column) = hole<>;
  TimeAxis steps;
  for (std::int64_t row = 0; row < rows; ++row) steps.times.push_back(static_cast<double>(row));
  Dense cells = before;
  FillOptions options = settled;
  options.max = truth()(0, 0);
  EXPECT_EQ(fill_cells(cells, options, steps).summary.unfilled, 0);
  for (std::int64_t column = 0; column < columns; ++column) {
    const double between = (truth()(6, column) + truth()(8, column)) / 2;
    ASSERT_NEAR(cells(7, column), std::min(between, truth()(0, 0)), 1e-2);
  }
}

TEST_P(InPlace, AWildCellIsKeptAndRowsInAnotherUnitAreScaled) {
  Dense whole = truth();
  for (std::int64_t place = 0; place < rows * columns / 3; ++place) whole.values[place] *= 1e4;
  Dense before = holed<double>(whole);
  Dense cells = before;
  fill_cells(cells, {.rank = 4, .ridge = 0.05});
  const auto last_rows = [](const Dense& all) {
    return tabulate(100, columns, [&](auto row, auto at) { return all(rows - 1 - row, at); });
  };
  EXPECT_LT(relative_error(last_rows(before), last_rows(cells), last_rows(whole)), 1e-2);

  before = holed<double>(truth());
  before(2000, 3) = 1e12;
  cells = before;
  const FillSummary summary = fill_cells(cells, settled).summary;
  ASSERT_EQ(summary.warnings.size(), 1);
  EXPECT_TRUE(summary.warnings.front().starts_with("1 wild value"));
  EXPECT_LT(relative_error(before, cells, truth()), 1e-3);
}

TEST_P(InPlace, AnyOtherFillIsThatOfACopyOnTheHost) {
  const DenseMatrix<float> before = holed<float>(low_rank(60, 40, 2));
  DenseMatrix<float> cells = before;
  fill_cells(cells, {});
  EXPECT_EQ(cells.values, std::get<DenseMatrix<float>>(fill({}, {}, {before}).values).values);
}

TEST_P(InPlace, AnErrorLeavesTheCellsAsTheyWere) {
  DenseMatrix<float> before = holed<float>(truth());
  before(3001, 17) = std::numeric_limits<float>::infinity();
  DenseMatrix<float> cells = before;
  EXPECT_THROW(fill_cells(cells, settled), Error);
  EXPECT_THROW(fill_cells(cells, {.level = 0.9}), Error);
  EXPECT_THROW(fill_cells(cells, settled, TimeAxis{{1, 2}}), Error);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(cells.values)),
                                 std::as_bytes(std::span(before.values))));
}

INSTANTIATE_TEST_SUITE_P(Devices, InPlace, ::testing::Values("stand_in", "cuda"), back_end_name);

}  // namespace
}  // namespace gapless::testing

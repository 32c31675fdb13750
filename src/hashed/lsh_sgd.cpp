#include "hashed/lsh_sgd.hpp"

#include <cmath>
#include <limits>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "hashed/bold_driver.hpp"

namespace gapless {
namespace {

void check(const LshSgdSettings& settings) {
  constexpr int most = 1 << 16;
  const auto is_amount = [](double value) {
    return value >= 0 && value <= std::numeric_limits<float>::max();
  };
  require_option(settings.rank >= 1 && settings.rank <= most,
                 "the rank must be from 1 to " + std::to_string(most));
  require_option(settings.batch >= 1 && settings.batch <= most,
                 "the batch must be from 1 to " + std::to_string(most));
  require_option(settings.most_epochs >= 1, "the number of epochs must be at least 1");
  require_option(is_amount(settings.ridge), "the ridge must be a number, and not negative");
  require_option(is_amount(settings.tolerance), "the tolerance must be a number, and not negative");
  const double rate = settings.first_rate.value_or(1);
  require_option(is_amount(rate) && rate > 0, "the first rate must be a number above 0");
}

/// Turns the fitted lines into factors in the units of the values. The last two places are
///
///     a row:     (1, 0)                a fallback row:     (0, 1)
///     a column:  (least, column mean)  a fallback column:  (column mean, column mean)
///
/// and a fallback has zeros before them.
class Unscaler {
 public:
  Unscaler(const UnitCells& cells, const RoundSchedule& schedule, DenseMatrix<float> lines,
           int rank)
      : cells_(cells),
        schedule_(schedule),
        lines_(std::move(lines)),
        means_(cells.column_means()),
        rank_(rank) {}

  void describe(const PartLayout& layout, PartFit& fit) const {
    fit.rows = layout.rows;
    DenseMatrix<double>& left = fit.factors.left;
    left = factor_of(layout.first_line, std::ssize(layout.rows), cells_.spread());
    for (std::int64_t row = 0; row < left.rows; ++row) {
      const bool is_fallback = schedule_.counts[layout.first_line + row] == 0;
      left(row, is_fallback ? rank_ + 1 : rank_) = 1;
    }
    DenseMatrix<double>& right = fit.factors.right;
    right = factor_of(layout.column_line(0), cells_.columns(), 1);
    for (std::int32_t column = 0; column < cells_.columns(); ++column) {
      const bool is_fallback = schedule_.counts[layout.column_line(column)] == 0;
      const double mean = cells_.least() + cells_.spread() * means_[column];
      right(column, rank_) = is_fallback ? mean : cells_.least();
      right(column, rank_ + 1) = mean;
    }
  }

 private:
  [[nodiscard]] DenseMatrix<double> factor_of(std::int64_t first_line, std::int64_t count,
                                              double scale) const {
    DenseMatrix<double> factor{count, rank_ + 2, std::vector<double>(count * (rank_ + 2))};
    for (std::int64_t line = 0; line < count; ++line) {
      for (int place = 0; place < rank_; ++place) {
        factor(line, place) = scale * lines_(first_line + line, place);
      }
    }
    return factor;
  }

  const UnitCells& cells_;
  const RoundSchedule& schedule_;
  DenseMatrix<float> lines_;
  std::vector<float> means_;
  int rank_;
};

}  // namespace

LshSgdFit fit_lsh_sgd(const Context& context, Device& device, const Matrix& values,
                      const RowGroups& parts, const LshSgdSettings& settings) {
  check(settings);
  parts.require_rows(row_count(values));
  const UnitCells cells(context, values);
  if (cells.known() == 0) throw Error(ErrorKind::bad_input, "the table has no known value");
  const RoundSchedule schedule(context, cells, parts, PartDescent::width_for(settings.rank),
                               settings.batch);
  PartDescent descent(context, device, schedule, settings);
  LshSgdFit fit{drive_boldly(context, descent, settings)};

  const Unscaler unscaler(cells, schedule, descent.download(), settings.rank);
  parallel_for(thread_count(context), parts.count, [&](std::int64_t part) {
    unscaler.describe(schedule.parts[part], fit.parts[part]);
  });
  return fit;
}

double lsh_sgd_operations(std::int64_t known, const LshSgdSettings& settings) {
  // A step and its share of the loss, for each member of the batch.
  constexpr double per_place = 12;
  return per_place * static_cast<double>(known) * PartDescent::width_for(settings.rank) *
         settings.batch * settings.most_epochs;
}

}  // namespace gapless

#include "complete/parted_solver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/cells.hpp"
#include "survey/profile.hpp"

namespace gapless {
namespace {

/// The line of a right factor whose estimates come nearest to 1, along the mean row of `left`.
std::vector<double> line_of_ones(const DenseMatrix<double>& left) {
  std::vector<double> line(left.columns);
  for (std::size_t at = 0; at < left.values.size(); ++at) line[at % line.size()] += left.values[at];
  double sum = 0;
  double squares = 0;
  for (std::int64_t row = 0; row < left.rows; ++row) {
    const double estimate = std::inner_product(line.begin(), line.end(), &left(row, 0), 0.0);
    sum += estimate;
    squares += estimate * estimate;
  }
  for (double& value : line) value *= squares > 0 ? sum / squares : 0;
  return line;
}

class PartedSolver final : public AnySolver {
 public:
  PartedSolver(const SolverSetup& setup, Matrix values, const Split& split)
      : split_(split), columns_(column_count(values)) {
    const Matrix lines = lines_as_rows(std::move(values), split.side);
    for (const std::vector<std::int64_t>& members : split.groups.members()) {
      Matrix cells = lines_as_rows(rows_of(lines, members), split.side);
      Part& part =
          parts_.emplace_back(Part{row_count(cells), std::vector<bool>(column_count(cells))});
      if (split.side == Side::rows) note_columns(cells, part);
      if (known_count(cells) > 0) part.solver = open_solver(setup, std::move(cells), nullptr);
    }
  }

  LowRankFit fit(const AlsSettings& settings, const Factors* start) override {
    const auto starts = start != nullptr ? unstack(split_, *start) : std::vector<Factors>();
    std::vector<Factors> fitted;
    AlsOutcome outcome{.converged = true};
    for (const Part& part : parts_) {
      if (!part.solver) {
        fitted.push_back(zero_factors(part.rows, std::ssize(part.knows_column), settings));
        continue;
      }
      LowRankFit fit =
          part.solver->fit(settings, starts.empty() ? nullptr : &starts[fitted.size()]);
      // Offsets come with centred values, whose mean is the 0 that such a column gets anyway.
      if (split_.side == Side::rows && !settings.offsets) lend_means(part, fit.factors);
      fitted.push_back(std::move(fit.factors));
      outcome = {.step = fit.outcome.step,
                 .sweeps = std::max(outcome.sweeps, fit.outcome.sweeps),
                 .converged = outcome.converged && fit.outcome.converged,
                 .residual = std::max(outcome.residual, fit.outcome.residual)};
    }
    return {stack(split_, fitted), outcome};
  }

  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) override {
    std::vector<Factors> fitted = unstack(split_, {{}, right});
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Part& part = parts_[index];
      fitted[index].left = part.solver ? part.solver->fit_rows(settings, fitted[index].right).left
                                       : zero_factors(part.rows, 0, settings).left;
    }
    return stack(split_, fitted);
  }

 private:
  struct Part {
    std::int64_t rows = 0;
    std::vector<bool> knows_column;
    std::unique_ptr<AnySolver> solver;  ///< Null if no cell is known.
  };

  void note_columns(const Matrix& cells, Part& part) {
    for_each_known(cells, [&](std::int64_t /*row*/, std::int64_t column, double value) {
      columns_[column].add(value);
      part.knows_column[column] = true;
    });
  }

  /// A column that only other parts know is estimated near its mean there.
  void lend_means(const Part& part, Factors& factors) const {
    const std::vector<double> ones = line_of_ones(factors.left);
    for (std::int64_t column = 0; column < factors.right.rows; ++column) {
      if (part.knows_column[column] || columns_[column].count() == 0) continue;
      std::ranges::transform(ones, &factors.right(column, 0),
                             [&](double one) { return one * columns_[column].mean(); });
    }
  }

  const Split& split_;
  std::vector<Moments> columns_;  ///< Over all parts, where the rows are split.
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<AnySolver> in_parts(const SolverSetup& setup, Matrix values, const Split& split) {
  return std::make_unique<PartedSolver>(setup, std::move(values), split);
}

}  // namespace gapless

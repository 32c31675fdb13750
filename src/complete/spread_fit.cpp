// The powers are a regression of the absolute errors with a logarithmic link, by Fisher scoring.
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "complete/spread_model.hpp"

namespace gapless {
namespace {

constexpr int folds = 4;
constexpr int rounds = 8;
// A few powers need no more cells than this.
constexpr std::size_t most_fitted = 20'000;
// An error counts as at most this many of its expected size, so that no spike decides.
constexpr double largest_ratio = 8;
// A column's factor is drawn towards 1 as if by this many cells, and the powers likewise.
constexpr double factor_prior_count = 6;
constexpr double power_prior_count = 20;
// It stands where the trial had no long gap to learn from.
constexpr double prior_distance_power = 0.3;

struct Miss {
  Signs signs;
  double size = 0;  ///< In sizes of the column's noise.
  Cell cell;
  double* spread = nullptr;  ///< Holds that noise until the fit is done.
};

/// Leaves out the columns without noise, whose spread is 0.
std::vector<Miss> misses_of(const Job& job, CheckedCells& checked, SpreadModel& model) {
  std::vector<Miss> misses;
  checked.spreads = checked.estimates;
  for (std::size_t number = 0; number < checked.trials.size(); ++number) {
    const Trial& trial = checked.trials[number];
    const KnownCells known(job.table, trial.cells);
    model.noises = column_noises(job, known);
    const auto around = Surroundings(job, known, model.noises).of_holes(trial.cells);
    for (std::size_t index = 0; index < trial.cells.size(); ++index) {
      const ColumnNoise& noise = model.noises[trial.cells[index].column];
      const double estimate = checked.estimates[number][index];
      const double size = std::abs(trial.truths[index] - estimate) / noise.size;
      checked.spreads[number][index] = noise.size;
      if (!std::isfinite(size)) continue;
      misses.push_back({signs_of(around[index], noise, estimate), size, trial.cells[index],
                        &checked.spreads[number][index]});
    }
  }
  return misses;
}

Signs usual_signs_of(const std::vector<Miss>& misses) {
  Signs usual{};
  Signs counts{};
  for (const Miss& miss : misses) {
    for (int sign = 0; sign < sign_count; ++sign) {
      if (!std::isfinite(miss.signs[sign])) continue;
      usual[sign] += miss.signs[sign];
      ++counts[sign];
    }
  }
  for (int sign = 0; sign < sign_count; ++sign) usual[sign] /= std::max(1.0, counts[sign]);
  return usual;
}

/// Returns the size of a miss of difficulty 1.
double fit_powers(const std::vector<Miss>& misses, SpreadModel& model) {
  using Terms = Eigen::Vector<double, sign_count + 1>;
  using Gram = Eigen::Matrix<double, sign_count + 1, sign_count + 1>;
  std::vector<Terms> terms;
  std::vector<double> sizes;
  Gram gram = power_prior_count * Gram::Identity();
  gram(sign_count, sign_count) = 0;
  double mean = 0;
  for (std::size_t index = 0; index < misses.size(); index += 1 + misses.size() / most_fitted) {
    Terms& term = terms.emplace_back(Terms::Ones());
    for (int sign = 0; sign < sign_count; ++sign) {
      const double value = misses[index].signs[sign];
      term[sign] = std::isfinite(value) ? value - model.usual_signs[sign] : 0;
    }
    gram += term * term.transpose();
    sizes.push_back(misses[index].size);
    mean += (std::min(sizes.back(), largest_ratio) - mean) / static_cast<double>(sizes.size());
  }
  if (mean == 0) return 1;

  Terms prior = Terms::Zero();
  prior[distance_sign] = prior_distance_power;
  Terms powers = prior;
  powers[sign_count] = std::log(mean);
  const Eigen::LDLT<Gram> solver(gram);
  for (int round = 0; round < rounds; ++round) {
    Terms slope = power_prior_count * (prior - powers);
    slope[sign_count] = 0;
    for (std::size_t index = 0; index < terms.size(); ++index) {
      const double expected = std::exp(std::clamp(terms[index].dot(powers), -200.0, 200.0));
      slope += (std::min(largest_ratio, sizes[index] / expected) - 1) * terms[index];
    }
    powers += 0.8 * solver.solve(slope);
  }
  std::copy_n(powers.begin(), sign_count, model.powers.begin());
  return std::exp(powers[sign_count]);
}

/// The misses of one column, as multiples of what the powers expect.
class ColumnRatios {
 public:
  void add(int fold, double ratio) {
    sums_[fold] += std::min(largest_ratio, ratio);
    ++counts_[fold];
  }

  [[nodiscard]] double factor_without(int left_out) const {
    double sum = factor_prior_count;
    double count = factor_prior_count;
    for (int fold = 0; fold < folds; ++fold) {
      sum += fold == left_out ? 0 : sums_[fold];
      count += fold == left_out ? 0 : counts_[fold];
    }
    return sum / count;
  }

 private:
  std::array<double, folds> sums_{};
  std::array<double, folds> counts_{};
};

}  // namespace

SpreadModel fit_spread_model(const Job& job, CheckedCells& checked) {
  SpreadModel model;
  const std::vector<Miss> misses = misses_of(job, checked, model);
  model.usual_signs = usual_signs_of(misses);
  const double usual_size = fit_powers(misses, model);

  const std::int64_t rows = std::ssize(job.profile.row_counts);
  std::vector<ColumnRatios> columns(model.noises.size());
  for (const Miss& miss : misses) {
    const double difficulty = model.difficulty(miss.signs);
    *miss.spread *= difficulty;
    columns[miss.cell.column].add(fold_of(miss.cell.row, rows, folds),
                                  miss.size / (usual_size * difficulty));
  }
  // A hidden cell must not widen its own interval, since a real hole cannot.
  for (const Miss& miss : misses) {
    *miss.spread *= columns[miss.cell.column].factor_without(fold_of(miss.cell.row, rows, folds));
  }
  for (const ColumnRatios& column : columns) {
    model.column_factors.push_back(column.factor_without(-1));
  }
  return model;
}

}  // namespace gapless

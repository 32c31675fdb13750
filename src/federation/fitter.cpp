#include "federation/fitter.hpp"

#include <cmath>
#include <utility>

#include "core/random.hpp"

namespace gapless::federation {
namespace {

constexpr std::uint64_t first_stream = 0x6665'6465'7200;

double squares_in(const DenseMatrix<double>& factor, int place) {
  double squares = 0;
  for (std::int64_t row = 0; row < factor.rows; ++row) {
    squares += factor(row, place) * factor(row, place);
  }
  return squares;
}

double penalty_on(const Fit& fit) {
  const Unknowns unknowns = unknowns_of(Side::rows, fit.rank(), fit.ridge);
  double penalty = 0;
  for (int place = 0; place < unknowns.used; ++place) {
    penalty += unknowns.ridge_at(place) * squares_in(fit.factors.left, place);
  }
  return penalty;
}

/// The server puts the strongest factors last. One that the ridge has all but wiped out would be
/// slow to grow back, and would grow from the rounding of the sums.
int living_factors(const Fit& fit) {
  const DenseMatrix<double>& left = fit.factors.left;
  const double least = 1e-3 * std::sqrt(left.rows * fit.tallies[fitted_columns]);
  int living = 0;
  while (living < fit.rank() && squares_in(left, fit.rank() - 1 - living) > least) ++living;
  return living;
}

}  // namespace

Fitter::Fitter(const OwnColumns& columns, Gathering& gathering, bool is_trial)
    : columns_(columns),
      gathering_(gathering),
      is_trial_(is_trial),
      cells_(columns.context(),
             columns.scaled_cells(is_trial ? columns.hidden() : std::span<const Cell>())) {}

Fit Fitter::fit(int rank, double ridge, const Stop& stop, const Fit& start) {
  const std::int64_t rows = std::ssize(columns_.order().rows);
  DenseMatrix<double> left{rows, rank + 2, std::vector<double>(rows * (rank + 2))};
  const int kept = start.rounds > 0 ? std::min(rank, living_factors(start)) + 2 : 0;
  const Random random(columns_.context().seed, first_stream + draws_++);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (int place = 0; place < rank; ++place) {
      left(row, place) = 2 * random.uniform(row * rank + place) - 1;
    }
    left(row, rank + 1) = 1;
    for (int back = 1; back <= kept; ++back) {
      left(row, rank + 2 - back) = start.factors.left(row, start.rank() + 2 - back);
    }
  }
  return iterate(std::move(left), ridge, stop);
}

Fit Fitter::resume(const Fit& start, const Stop& stop) {
  return iterate(start.factors.left, start.ridge, stop);
}

Fit Fitter::iterate(DenseMatrix<double> left, double ridge, const Stop& stop) {
  Fit fit{.ridge = ridge};
  double before = unlimited;
  while (!fit.converged && fit.rounds < stop.most_rounds) {
    fit.factors.left = std::move(left);
    const double loss_before = fit.loss;
    left = take_round(fit);
    const double now = fit.tallies[objective] + penalty_on(fit);
    fit.converged = before - now <= stop.gain * now + least_ridge;
    before = now;
    ++fit.rounds;
    if (fit.loss > std::max(loss_before, stop.rival_loss)) break;
  }
  return fit;
}

DenseMatrix<double> Fitter::take_round(Fit& fit) {
  const Round round{fit.factors.left.rows, fit.rank(), fit.ridge};
  OwnCells::Solved solved = cells_.solve_columns(fit.factors.left, fit.ridge);
  fit.factors.right = std::move(solved.right);

  std::array<double, tally_count> own{};
  own[known_cells] = static_cast<double>(cells_.known());
  own[fitted_columns] = static_cast<double>(fit.factors.right.rows);
  own[objective] = solved.objective;
  const double loss = is_trial_ ? columns_.loss(columns_.estimates(fit.factors)) : 0;
  if (loss != 0) {
    own[hidden_cells] = static_cast<double>(columns_.hidden().size());
    // An owner whose columns fit exactly must not outvote the others with its rounding errors.
    own[log_loss] = own[hidden_cells] * std::log(loss + 1e-5);
  }
  std::vector<double> message;
  message.reserve(round.message_size());
  cells_.append_row_systems(fit.factors.right, message);
  append_gram(fit.factors.right, message);
  message.insert(message.end(), own.begin(), own.end());

  std::vector<double> answer = gathering_.exchange(round, message);
  std::copy(answer.end() - tally_count, answer.end(), fit.tallies.begin());
  answer.resize(answer.size() - tally_count);
  const double hidden = fit.tallies[hidden_cells];
  fit.loss = hidden > 0 ? std::exp(fit.tallies[log_loss] / hidden) : unlimited;
  return {round.rows, round.rank + 2, std::move(answer)};
}

}  // namespace gapless::federation

// Alternating least squares: solve for the left factor with the right one held, then the other
// way round, until the fit stops moving. Three things are added to the plain method. It starts
// on dense cells with a sweep of the power method, which is cheaper than a sweep of its own and as
// good that far from the answer. Steps are over-relaxed and begin in half precision, as `Pace`
// directs. And under a ridge the factors are balanced now and then.
#include "lowrank/als.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "core/progress.hpp"
#include "lowrank/balance.hpp"
#include "lowrank/tour_survey.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t start_stream = 0x616c73;

}  // namespace

template <class T>
Als<T>::Als(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
            const AlsSettings& settings, FactorPair<T>& factors, const Schedule& schedule)
    : context_(context),
      device_(device),
      ranks_(ranks),
      tour_(tour),
      settings_(settings),
      used_(places_for(settings)),
      width_(width_for(settings)),
      factors_(factors),
      shares_visits_(schedule.shares_visits),
      half_step_(context, device, ranks, tour, factors[Side::columns], schedule),
      pace_(survey()) {}

template <class T>
AlsOutcome Als<T>::fit() {
  if (survey_.squares == 0 || used_ == 0) return {.converged = true};
  add_random_places(0);
  if (tour_.shape().is_sparse) {
    start_under_ridge();
  } else {
    start_by_power();
  }
  return alternate();
}

template <class T>
void Als<T>::start_by_power() {
  for (const Side side : sides) {
    StepPlan power = plan(side, StepMethod::power);
    // The first products are small, and a ridge would wipe them out.
    power.unknowns.ridge = 0;
    if (side == Side::columns) factors_.clear(side);
    half_step_.take(power);
  }
}

// Among skewed lines the power method finds the heaviest lines rather than the factors. Steps under
// a fading ridge weigh each line by what it knows.
template <class T>
void Als<T>::start_under_ridge() {
  const double of_noise =
      std::sqrt(survey_.squares / all_rows_) + std::sqrt(survey_.squares / tour_.shape().columns);
  for (const double ridge : {of_noise / 4, of_noise / 8}) {
    for (const Side side : sides) {
      StepPlan step = plan(side, chosen_method());
      step.unknowns.ridge = std::max(settings_.ridge, ridge);
      half_step_.take(step);
    }
  }
}

template <class T>
AlsOutcome Als<T>::resume(int given_rank) {
  if (survey_.squares == 0 || used_ == 0) {
    for (const Side side : sides) factors_.clear(side);
    return {.converged = true};
  }
  add_random_places(given_rank);
  half_step_.take(plan(Side::rows, chosen_method()));
  half_step_.take(plan(Side::columns, chosen_method()));
  return alternate();
}

template <class T>
void Als<T>::fit_rows() {
  if (survey_.known == 0 || used_ == 0) return;
  // The second step takes out the damping and the rounding of the first.
  for (int step = 0; step < 2; ++step) half_step_.take(plan(Side::rows, StepMethod::exact));
}

template <class T>
std::vector<double> Als<T>::record() {
  Record record;
  keep(record);
  return record.numbers();
}

template <class T>
AlsOutcome Als<T>::go_on(const std::vector<double>& record) {
  Record past(record);
  keep(past);
  return alternate();
}

template <class T>
void Als<T>::keep(Record& record) {
  record.keep(sweeps_);
  pace_.keep(record);
  half_step_.keep(record);
}

template <class T>
AlsOutcome Als<T>::alternate() {
  const StepMethod method = chosen_method();
  while (true) {
    const AlsOutcome so_far{method == StepMethod::exact ? AlsStep::exact : AlsStep::iterative,
                            sweeps_, pace_.converged(), pace_.residual()};
    if (watch_) watch_(so_far);
    if (pace_.converged() || sweeps_ >= settings_.max_sweeps) return so_far;
    sweep(method);
  }
}

template <class T>
void Als<T>::sweep(StepMethod method) {
  const bool was_balanced = std::has_single_bit(static_cast<unsigned>(++sweeps_)) && balance();
  StepPlan last;
  for (const Side side : sides) {
    report_progress(context_, "fitting", pace_.progress());
    const bool was_begun = side == Side::columns && shares_visits_;
    StepPlan step = plan(side, method);
    step.accuracy = was_begun ? last.accuracy : pace_.accuracy();
    step.magnitude = was_begun ? last.magnitude : pace_.magnitude();
    step.relaxation = pace_.relaxation();
    step.iterations = pace_.iterations();
    step.keeps_preconditioner = !was_balanced && pace_.trusts_preconditioner();
    pace_.record(half_step_.take(step), step.accuracy);
    if (pace_.converged()) return;
    last = step;
  }
}

template <class T>
StepPlan Als<T>::plan(Side side, StepMethod method) const {
  const bool is_exact = method == StepMethod::exact || chosen_method() == StepMethod::exact;
  return {.side = side,
          .method = method,
          .unknowns = factors_.unknowns(side),
          .density = survey_.known / (all_rows_ * tour_.shape().columns),
          .accuracy = is_exact ? PassAccuracy::full : PassAccuracy::coarse,
          .magnitude = std::sqrt(survey_.squares / survey_.known)};
}

template <class T>
StepMethod Als<T>::chosen_method() const {
  if (settings_.step == AlsStep::exact || settings_.step == AlsStep::iterative) {
    return settings_.step == AlsStep::exact ? StepMethod::exact : StepMethod::iterative;
  }
  constexpr double always_affordable = 1e9;
  const double size = used_;
  const double lines = all_rows_ + tour_.shape().columns;
  const double exact = (survey_.known + lines * size / 6) * size * size;
  const double per_cell = half_step_.steps_whole_lines() ? 0 : 32;
  const double iterative = size * (tour_.shape().is_sparse ? per_cell * survey_.known
                                                           : 4 * all_rows_ * tour_.shape().columns);
  return exact <= std::max(always_affordable, iterative) ? StepMethod::exact
                                                         : StepMethod::iterative;
}

template <class T>
Pace Als<T>::survey() {
  const TourSurvey all = survey_of(context_, device_, ranks_, tour_);
  survey_ = all.cells;
  all_rows_ = static_cast<double>(all.rows);
  return {survey_, settings_.tolerance, std::numeric_limits<T>::epsilon(),
          plan(Side::rows, chosen_method()).accuracy};
}

template <class T>
void Als<T>::add_random_places(int first_place) {
  if (first_place == settings_.rank) return;
  // The size that balanced factors of equal singular values would have.
  const double amplitude = std::pow(9 * survey_.squares / (survey_.known * settings_.rank), 0.25);
  factors_.randomise(Side::columns, Random(context_.seed, start_stream), first_place, amplitude);
}

template <class T>
bool Als<T>::balance() {
  constexpr double ridge_that_matters = 1e-4;
  if (settings_.ridge < ridge_that_matters) return false;
  const std::vector<double> left_gram = half_step_.gram(Side::rows).download();
  const std::vector<double> right_gram = half_step_.gram(Side::columns).download();
  const Balance transforms =
      balance_factors({left_gram, factors_.unknowns(Side::rows)},
                      {right_gram, factors_.unknowns(Side::columns)}, width_);
  half_step_.transform(Side::rows, transforms.left);
  half_step_.transform(Side::columns, transforms.right);
  return true;
}

template class Als<float>;
template class Als<double>;

}  // namespace gapless

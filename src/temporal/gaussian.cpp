// Stochastic expectation-maximisation: estimate the spectrum from a table whose holes hold a draw,
// then draw them again from that spectrum. Filling with the mean instead would make the series
// look smoother than they are. The fill is the mean under the last spectra.
#include "temporal/gaussian.hpp"

#include <algorithm>
#include <cmath>

#include "core/progress.hpp"
#include "temporal/simple.hpp"

namespace gapless::temporal {
namespace {

constexpr std::uint64_t noise_stream = 0x6761757373;
constexpr double enough_reduction = 0.03;  // Each solve starts where the last one ended.

struct Schedule {
  int rounds;
  int averaged;  ///< The last rounds, whose means make the fill.
  int draw_iterations;
  int mean_iterations;
};

// The more is missing, the less of the spectrum each round can learn.
Schedule schedule_for(double missing_share, bool is_fast, bool is_resumed) {
  const int rounds = static_cast<int>(std::min(12.0, 3 / (1 - missing_share) + 1));
  if (is_fast) return {is_resumed ? 1 : std::min(rounds, 3), 1, 8, 20};
  return {is_resumed ? 2 : rounds, 2, 12, 32};
}

}  // namespace

Gaussian::Gaussian(const Context& context, Device& device, int period, Power power, bool is_fast)
    : context_(context),
      device_(device),
      threads_(thread_count(context)),
      period_(period),
      power_(power),
      is_fast_(is_fast) {}

Panel Gaussian::fit(const Panel& known) {
  const bool is_resumed = steps_ > 0;
  if (!is_resumed) measure(known);
  steps_ = known.steps;
  const Bands bands(steps_, period_);
  ArrayKernels& kernels = device_.arrays();
  Panel standard = standardised(known, bands.length);
  const ArrayBuffer given(device_, steps_first(threads_, standard), known.width());
  if (is_resumed) {
    kernels.for_each(given, steps::Reveal{given.data, draw_.data});
    kernels.for_each(given, steps::Reveal{given.data, mean_.data});
  } else {
    draw_ = first_guess(std::move(standard));
    mean_ = ArrayBuffer(device_, given.rows, given.columns);
    kernels.for_each(given, steps::Scale{draw_.data, mean_.data, 1});
  }

  const auto holes = std::ranges::count_if(known.values, steps::is_hole);
  const Schedule schedule =
      schedule_for(static_cast<double>(holes) / known.values.size(), is_fast_, is_resumed);
  Spectrum spectrum(device_, bands, static_cast<int>(known.series), known.width());
  ArrayBuffer average(device_, given.rows, given.columns);
  average.zero();
  for (int left = schedule.rounds; left > 0; --left) {
    check_stop(context_);
    spectrum.estimate(draw_);
    if (left > 1) {
      spectrum.condition(given, draw_, Random(context_.seed, noise_stream + draws_++),
                         schedule.draw_iterations, enough_reduction);
    }
    if (left > schedule.averaged) continue;
    spectrum.condition(given, mean_, std::nullopt, schedule.mean_iterations, enough_reduction);
    kernels.for_each(given, steps::AddScaled{mean_.data, average.data, 1.0F / schedule.averaged});
  }
  model_.precisions = spectrum.precisions();
  return restored(average, steps_);
}

GaussianModel Gaussian::model(std::int64_t window_start) {
  const Bands bands(steps_ - window_start, period_);
  // The draw runs on past the last step, round its circle, which supplies the window's spare steps.
  const ArrayBuffer window(device_, bands.length, draw_.columns);
  for (std::int64_t row = 0; row < window.rows;) {
    const std::int64_t from = (window_start + row) % draw_.rows;
    const Array part = draw_.slice(from, std::min(window.rows - row, draw_.rows - from));
    device_.arrays().for_each(part, steps::Scale{part.data, window.slice(row, part.rows).data, 1});
    row += part.rows;
  }
  Spectrum spectrum(device_, bands, static_cast<int>(model_.centres.size()),
                    static_cast<int>(window.columns));
  model_.powers = spectrum.powers_of(window);
  return std::move(model_);
}

Panel Gaussian::apply(const GaussianModel& model, const Panel& known,
                      const std::vector<bool>& has_moved) {
  constexpr int most_iterations = 60;
  measure(known);
  for (std::int64_t series = 0; series < known.series; ++series) {
    if (has_moved[series]) continue;
    model_.centres[series] = model.centres[series];
    model_.spreads[series] = model.spreads[series];
  }
  const Bands bands(known.steps, period_);
  Spectrum spectrum(device_, bands, static_cast<int>(known.series), known.width());
  spectrum.set_powers(model.powers);
  spectrum.set_precisions(model.precisions);
  Panel standard = standardised(known, bands.length);
  const ArrayBuffer given(device_, steps_first(threads_, standard), known.width());
  const ArrayBuffer mean = first_guess(std::move(standard));
  spectrum.condition(given, mean, std::nullopt, most_iterations, 0.01);
  return restored(mean, known.steps);
}

void Gaussian::measure(const Panel& known) {
  model_.centres.resize(known.series);
  model_.spreads.resize(known.series);
  parallel_for(threads_, known.series, [&](std::int64_t series) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const float value : known[series]) {
      if (std::isnan(value)) continue;
      const double standard = raised(value, power_);
      count += 1;
      sum += standard;
      squares += standard * standard;
    }
    const double centre = sum / std::max(count, 1.0);
    model_.centres[series] = static_cast<float>(centre);
    // A series that looks constant may yet move, when more of it is known.
    const double least_spread = count < 10 ? 0.1 : 1e-4;
    model_.spreads[series] = static_cast<float>(std::sqrt(
        std::max(squares / std::max(count, 1.0) - centre * centre, least_spread * least_spread)));
  });
}

Panel Gaussian::standardised(const Panel& known, std::int64_t length) const {
  // A value far beyond all that was measured would swamp the other series of its group.
  constexpr float farthest = 100;
  Panel standard(known.series, length);
  parallel_for(threads_, known.series, [&](std::int64_t series) {
    const float centre = model_.centres[series];
    const float scale = 1 / model_.spreads[series];
    std::ranges::transform(known[series], standard[series].begin(), [&](float value) {
      return std::clamp((raised(value, power_) - centre) * scale, -farthest, farthest);
    });
  });
  return standard;
}

ArrayBuffer Gaussian::first_guess(Panel known) const {
  parallel_for(threads_, known.series, [&](std::int64_t series) {
    interpolate_about(known[series], smooth_profile(known[series], std::max(period_, 1)));
  });
  return {device_, steps_first(threads_, known), known.width()};
}

Panel Gaussian::restored(const ArrayBuffer& values, std::int64_t steps) const {
  const std::vector<float> array = values.download();
  Panel estimates(std::ssize(model_.centres), steps);
  for_each_transposing(threads_, estimates.series, steps, [&](auto series, auto step) {
    const float standard = array[step * values.columns + series];
    estimates[series][step] =
        lowered(standard * model_.spreads[series] + model_.centres[series], power_);
  });
  return estimates;
}

}  // namespace gapless::temporal

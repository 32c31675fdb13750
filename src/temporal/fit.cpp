// Some groups are fitted first with the hidden cells left out, to learn the combination. Then each
// group is fitted on all that is known and filled, one at a time, so that the working memory is
// that of one group however many there are.
#include "temporal/fit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/progress.hpp"
#include "temporal/group_fill.hpp"
#include "temporal/memory.hpp"
#include "temporal/tensor.hpp"

namespace gapless::temporal {
namespace {

constexpr std::uint64_t gap_stream = 0x676170;
constexpr std::int64_t most_trial_groups = 4;

using Gaussians = std::array<std::optional<Gaussian>, tensor_one>;

/// A window is long enough to hold a weekly pattern of days.
std::int64_t window_start(std::int64_t steps, int period) {
  constexpr std::int64_t least_steps = 512;
  if (period == 0) return std::max<std::int64_t>(0, steps - least_steps);
  const std::int64_t periods = std::max<std::int64_t>(8, ceil_div(least_steps, period));
  return std::max<std::int64_t>(0, ceil_div(steps, period) - periods) * period;
}

class Fitter {
 public:
  Fitter(const Context& context, Device& device, const DenseMatrix<float>& grid,
         const Settings& settings)
      : context_(context),
        device_(device),
        grid_(grid),
        settings_(settings),
        threads_(thread_count(context)),
        groups_(form_groups(context, grid)),
        gaussians_(groups_.size()) {}

  Fit run(std::span<const Cell> hidden, bool wants_spreads) {
    Fit fit{unfilled_copy(grid_, wants_spreads)};
    const std::int64_t start = window_start(grid_.rows, settings_.period);
    Memory memory{settings_, grid_.columns, start, grid_.rows - start, learn(hidden, fit.checks)};
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      stage_ = {"filling", static_cast<double>(index) / groups_.size(), 1.0 / groups_.size()};
      const Panel known = measured_panel(groups_[index]);
      const ModelEstimates models = fit_models(index, known, memory.combination.used);
      fill_group(threads_, groups_[index], known, models, memory.combination, {0, 0, grid_.rows},
                 fit.fills);
      memory.groups.push_back(remember(index, known, memory));
    }
    fit.learned = to_arrays(std::move(memory));
    return fit;
  }

 private:
  /// The part of the progress bar that the present group takes.
  struct Stage {
    const char* name;
    double start;
    double share;
  };

  Panel measured_panel(Group& group) const {
    Panel known(std::ssize(group.members), grid_.rows);
    copy_known(threads_, grid_, group, {0, 0, grid_.rows}, known);
    group.habits.measure(threads_, known, settings_.period);
    return known;
  }

  ModelEstimates fit_models(std::size_t index, const Panel& known, Candidates used) {
    const Habits& habits = groups_[index].habits;
    ModelEstimates estimates;
    for (int model = 0; model < model_count; ++model) {
      if (!used[model]) continue;
      report_progress(context_, stage_.name, stage_.start + stage_.share * model / model_count);
      if (is_gaussian(model)) {
        std::optional<Gaussian>& gaussian = gaussians_[index][model];
        if (!gaussian)
          gaussian.emplace(context_, device_, settings_.period, power_of(model), settings_.is_fast);
        estimates[model] = gaussian->fit(known);
      } else {
        estimates[model] = complete_tensor(context_, device_, known, habits.weights(),
                                           settings_.period, power_of(model), settings_.is_fast);
      }
    }
    return estimates;
  }

  Combination learn(std::span<const Cell> hidden, std::vector<Check>& checks) {
    const std::int64_t tried =
        hidden.empty() ? 0 : std::min(std::ssize(groups_), most_trial_groups);
    const double wanted = settings_.is_fast ? 40'000 : 200'000;
    const double kept_share =
        wanted * std::ssize(groups_) / std::max<double>(1, std::ssize(hidden) * tried);
    std::vector<Example> examples;
    for (std::int64_t trial = 0; trial < tried; ++trial) {
      stage_ = {"trying", static_cast<double>(trial) / tried, 1.0 / tried};
      add_examples((2 * trial + 1) * groups_.size() / (2 * tried), hidden, kept_share, examples);
    }
    std::ranges::sort(examples, {}, &Example::hidden_index);
    report_progress(context_, "learning", 0);
    std::vector<Verdict> verdicts;
    Combination combination = learn_combination(context_, settings_, examples, verdicts);
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const Habit& habit = *examples[index].evidence.habit;
      checks.push_back({examples[index].hidden_index,
                        habit.unit * habit.within_reason(verdicts[index].estimate),
                        habit.unit * verdicts[index].spread});
    }
    return combination;
  }

  void add_examples(std::size_t index, std::span<const Cell> hidden, double kept_share,
                    std::vector<Example>& examples) {
    Group& group = groups_[index];
    std::vector<std::int64_t> place_of(grid_.columns, -1);
    for (std::size_t place = 0; place < group.members.size(); ++place)
      place_of[group.members[place]] = place;
    Panel visible = measured_panel(group);
    std::vector<std::vector<Example>> of_series(visible.series);
    for (std::int64_t cell = 0; cell < std::ssize(hidden); ++cell) {
      const std::int64_t place = place_of[hidden[cell].column];
      if (place < 0) continue;
      of_series[place].push_back(
          {{}, std::exchange(visible[place][hidden[cell].row], hole<float>), cell});
    }
    group.habits.forget_hidden(threads_, visible, settings_.period);
    const ModelEstimates models = fit_models(index, visible, candidates_for(settings_));
    const Witness witness(threads_, visible, group.habits, models);
    const Random random(context_.seed, gap_stream);
    parallel_for(threads_, visible.series, [&](std::int64_t series) {
      const std::vector<Evidence> holes = witness.of_series(series);
      for (Example& example : of_series[series]) {
        example.evidence =
            *std::ranges::lower_bound(holes, hidden[example.hidden_index].row, {}, &Evidence::step);
        example.gap = random.bits(group.members[series] * grid_.rows + example.evidence.gap_start);
      }
      std::erase_if(of_series[series], [&](const Example& example) {
        return random.uniform(example.gap) >= kept_share;
      });
    });
    for (const auto& part : of_series) examples.insert(examples.end(), part.begin(), part.end());
  }

  GroupMemory remember(std::size_t index, const Panel& known, const Memory& all) {
    GroupMemory memory{std::move(groups_[index]), Panel(known.series, all.window_steps)};
    for (std::int64_t series = 0; series < known.series; ++series) {
      std::ranges::copy(known[series].subspan(all.window_start), memory.history[series].begin());
    }
    for (int model = 0; is_gaussian(model); ++model) {
      std::optional<Gaussian>& gaussian = gaussians_[index][model];
      if (gaussian && all.combination.used[model])
        memory.gaussians[model] = gaussian->model(all.window_start);
      gaussian.reset();
    }
    return memory;
  }

  const Context& context_;
  Device& device_;
  const DenseMatrix<float>& grid_;
  const Settings& settings_;
  int threads_;
  std::vector<Group> groups_;
  std::vector<Gaussians> gaussians_;
  Stage stage_{};
};

}  // namespace

Fit fit(const Context& context, Device& device, const DenseMatrix<float>& grid,
        std::span<const Cell> hidden, const Settings& settings, bool wants_spreads) {
  return Fitter(context, device, grid, settings).run(hidden, wants_spreads);
}

double fit_operations(std::int64_t steps, std::int64_t series, const Settings& settings) {
  if (settings.family == Family::seasonal) return 0;
  const double products = settings.is_fast ? 70 : 900;
  // The transforms and sums around a product cost as much as this many more series would.
  constexpr double overhead = 150;
  return products * 2 * steps * series * (std::min<std::int64_t>(series, largest_group) + overhead);
}

}  // namespace gapless::temporal

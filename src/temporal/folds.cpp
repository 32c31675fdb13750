#include "temporal/folds.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless::temporal {
namespace {

template <class T>
void append_picked(std::vector<T>& to, const T* values, const std::vector<std::int64_t>& members) {
  for (const std::int64_t member : members) to.push_back(values[member]);
}

}  // namespace

Folds::Folds(const Binned& examples, std::span<const std::uint64_t> hashes, int count)
    : folds_(count) {
  for (int index = 0; index < count; ++index) {
    Fold& fold = folds_[index];
    for (std::int64_t example = 0; example < examples.count; ++example) {
      (static_cast<int>(hashes[example] % count) == index ? fold.own : fold.rest)
          .members.push_back(example);
    }
    for (Part* part : {&fold.own, &fold.rest}) {
      part->examples = {std::ssize(part->members), examples.features, {}};
      for (int feature = 0; feature < examples.features; ++feature) {
        append_picked(part->examples.bins, examples.feature(feature), part->members);
      }
    }
  }
}

Forest Folds::grow(const Context& context, std::span<const float> targets,
                   std::span<const float> weights, const Growth& growth, const Random& random,
                   std::vector<float>& unseen) const {
  const int threads = thread_count(context);
  const auto count = std::ssize(folds_);
  std::vector<Forest> forests(count);
  // For each fold, its error after each number of trees.
  std::vector<std::vector<double>> errors(count);
  parallel_teams(threads, count, [&](std::int64_t index, int team) {
    const auto& [own, rest] = folds_[index];
    Lesson lesson{rest.examples};
    append_picked(lesson.targets, targets.data(), rest.members);
    append_picked(lesson.weights, weights.data(), rest.members);
    forests[index] =
        grow_forest(team, lesson, growth.most_trees, growth.rate, Random(random.bits(index), 0));
    std::vector<float> sums(own.members.size());
    for (int trees = 0; trees <= growth.most_trees; ++trees) {
      if (trees > 0) forests[index].add_to(sums, own.examples, trees - 1, trees);
      double error = 0;
      for (std::size_t place = 0; place < sums.size(); ++place) {
        error += weights[own.members[place]] * std::abs(targets[own.members[place]] - sums[place]);
      }
      errors[index].push_back(error);
    }
  });
  check_stop(context);

  std::vector<double> total(growth.most_trees + 1);
  for (const auto& of_fold : errors)
    std::ranges::transform(total, of_fold, total.begin(), std::plus{});
  const std::int64_t kept = std::ranges::min_element(total) - total.begin();
  Forest mean;
  unseen.resize(targets.size());
  parallel_for(threads, count, [&](std::int64_t index) {
    const Part& own = folds_[index].own;
    std::vector<float> sums(own.members.size());
    forests[index].add_to(sums, own.examples, 0, kept);
    for (std::size_t place = 0; place < sums.size(); ++place)
      unseen[own.members[place]] = sums[place];
  });
  for (const Forest& forest : forests) mean.append(forest, kept, 1.0F / static_cast<float>(count));
  return mean;
}

}  // namespace gapless::temporal

#include "parts/quality.hpp"

#include <cmath>

#include "core/cells.hpp"
#include "core/parallel.hpp"

namespace gapless {
namespace {

/// Leaves NaN out, and is NaN itself while it holds nothing.
class Mean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    sum_ += value;
    ++count_;
  }

  [[nodiscard]] double value() const {
    return count_ > 0 ? sum_ / static_cast<double>(count_) : hole<>;
  }

 private:
  double sum_ = 0;
  std::int64_t count_ = 0;
};

template <class Cells>
double distance(const Cells& cells, std::int64_t row, const DenseMatrix<double>& centres,
                std::int64_t group) {
  Mean squares;
  for_known_in_row(cells, row, [&](std::int64_t column, double value) {
    const double away = value - centres(group, column);
    squares.add(away * away);
  });
  return std::sqrt(squares.value() * static_cast<double>(centres.columns));
}

double mean_or_zero(const std::vector<double>& values) {
  Mean mean;
  for (const double value : values) mean.add(value);
  return std::isnan(mean.value()) ? 0 : mean.value();
}

}  // namespace

DenseMatrix<double> group_centres(const Context& context, const Matrix& values,
                                  const RowGroups& groups) {
  groups.require_rows(row_count(values));
  const std::int64_t columns = column_count(values);
  const auto members = groups.members();
  DenseMatrix<double> centres{groups.count, columns, std::vector<double>(groups.count * columns)};
  parallel_for(thread_count(context), groups.count, [&](std::int64_t group) {
    std::vector<Mean> means(columns);
    const auto add = [&](std::int64_t column, double value) { means[column].add(value); };
    for (const std::int64_t row : members[group]) {
      std::visit([&](const auto& cells) { for_known_in_row(cells, row, add); }, values);
    }
    for (std::int64_t column = 0; column < columns; ++column) {
      centres(group, column) = means[column].value();
    }
  });
  return centres;
}

double centre_distance(const DenseMatrix<double>& centres, int first, int second) {
  return distance(centres, first, centres, second);
}

GroupQuality group_quality(const Context& context, const Matrix& values, const RowGroups& groups) {
  const DenseMatrix<double> centres = group_centres(context, values, groups);
  const auto members = groups.members();
  const std::int64_t count = groups.count;
  std::vector<double> radii(count);
  std::vector<double> gaps(count * (count - 1) / 2);
  parallel_for(thread_count(context), count, [&](std::int64_t group) {
    Mean radius;
    for (const std::int64_t row : members[group]) {
      std::visit([&](const auto& cells) { radius.add(distance(cells, row, centres, group)); },
                 values);
    }
    radii[group] = radius.value();
    for (std::int64_t other = 0; other < group; ++other) {
      gaps[group * (group - 1) / 2 + other] = distance(centres, group, centres, other);
    }
  });
  return {mean_or_zero(radii), mean_or_zero(gaps)};
}

}  // namespace gapless

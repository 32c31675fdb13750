// Each real gap is copied to a random place in its own series, at a rate that gives the wanted
// number of cells. A copy lies between two known values that stay known, so it is as long as its
// original: runs hidden anywhere would merge with the gaps beside them and overstate the error.
#include <algorithm>
#include <cmath>

#include "complete/trials.hpp"

namespace gapless {
namespace {

/// Hides stretches of one line of known rows.
class GapCopier {
 public:
  GapCopier(Series series, const Random& random, double rate)
      : series_(series),
        random_(random),
        rate_(rate),
        owed_(random.uniform(0)),
        roles_(series.size(), Role::free) {}

  /// Notes that the line has a gap of `length` rows.
  void add(std::int64_t length) {
    const std::int64_t span = series_.back().row - series_.front().row;
    for (owed_ += rate_; owed_ >= 1 && std::ssize(lengths_) < std::ssize(series_); owed_ -= 1) {
      lengths_.push_back(std::clamp<std::int64_t>(span / 4, 1, length));
    }
  }

  std::vector<std::int64_t> hidden_rows() {
    // The room may run out, and the first gaps in time must not get all of it.
    for (std::size_t left = lengths_.size(); left > 0 && 4 * rows_.size() < series_.size();
         --left) {
      std::swap(lengths_[draw(left)], lengths_[left - 1]);
      int attempts = 64;
      while (attempts > 0 && !try_to_place(lengths_[left - 1])) --attempts;
    }
    return rows_;
  }

 private:
  enum class Role : char { free, edge, hidden };

  std::size_t draw(std::size_t count) { return random_.bits(++draws_) % count; }

  bool try_to_place(std::int64_t length) {
    const auto left = series_.begin() + draw(series_.size());
    const std::int64_t end_row = left->row + length + 1;
    const auto right = std::partition_point(
        left, series_.end(), [&](const Sample& sample) { return sample.row < end_row; });
    if (right == series_.end() || right->row > end_row + length / 8) return false;

    const auto first = roles_.begin() + (left - series_.begin());
    const auto last = roles_.begin() + (right - series_.begin());
    if (*first == Role::hidden || *last == Role::hidden ||
        std::any_of(first + 1, last, [](Role role) { return role != Role::free; })) {
      return false;
    }
    std::fill(first + 1, last, Role::hidden);
    *first = *last = Role::edge;
    for (auto sample = left + 1; sample != right; ++sample) rows_.push_back(sample->row);
    return true;
  }

  Series series_;
  Random random_;
  double rate_;
  double owed_;
  std::uint64_t draws_ = 0;
  std::vector<Role> roles_;
  std::vector<std::int64_t> lengths_;
  std::vector<std::int64_t> rows_;
};

/// Whole rows: a method that leans on other series must be tried without them.
std::vector<Cell> copy_blackouts(const Job& job, const std::vector<double>& times,
                                 const Random& random, double rate) {
  const KnownCells known(job.table);
  std::vector<Sample> used_rows;
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    if (job.profile.row_counts[row] > 0) used_rows.push_back({row, times[row], 0});
  }
  GapCopier copier(used_rows, random, rate);
  for_each_gap(used_rows, known.rows(), [&](const Gap& gap) {
    if (!job.limits.is_too_long(gap, times)) copier.add(gap.rows.size());
  });
  std::vector<Cell> cells;
  for (const std::int64_t row : copier.hidden_rows()) {
    known.for_row(row, [&](auto column, double /*value*/) { cells.push_back({row, column}); });
  }
  return cells;
}

}  // namespace

std::vector<Cell> hide_gaps(const Job& job, const Random& random, double target) {
  const KnownCells known(job.table);
  const TimeSeries all_series(job.context, known);
  const auto known_count = static_cast<double>(job.profile.all.count());
  const auto cell_count = static_cast<double>(known.rows() * job.profile.used_columns);
  if (known_count == cell_count) return {};
  // Part of each copy falls on holes, where it hides nothing.
  const double rate = target / ((cell_count - known_count) * (known_count / cell_count));

  std::vector<std::int64_t> blackout_rows_before(known.rows() + 1);
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    blackout_rows_before[row + 1] =
        blackout_rows_before[row] + (job.profile.row_counts[row] == 0 ? 1 : 0);
  }
  const auto is_mostly_blackout = [&](const RowRange& rows) {
    return 2 * (blackout_rows_before[rows.end] - blackout_rows_before[rows.begin]) > rows.size();
  };

  std::vector<std::vector<std::int64_t>> hidden_rows(known.columns());
  all_series.for_each([&](std::int64_t column, Series series) {
    GapCopier copier(series, Random(random.bits(column), 0), rate);
    for_each_gap(series, known.rows(), [&](const Gap& gap) {
      if (is_mostly_blackout(gap.rows) || job.limits.is_too_long(gap, all_series.times())) return;
      copier.add(gap.rows.size());
    });
    hidden_rows[column] = copier.hidden_rows();
  });

  std::vector<Cell> cells = copy_blackouts(job, all_series.times(), random, rate);
  std::vector<bool> is_row_hidden(known.rows());
  for (const Cell& cell : cells) is_row_hidden[cell.row] = true;
  for (std::int64_t column = 0; column < known.columns(); ++column) {
    for (const std::int64_t row : hidden_rows[column]) {
      if (!is_row_hidden[row]) cells.push_back({row, column});
    }
  }
  return cells;
}

}  // namespace gapless

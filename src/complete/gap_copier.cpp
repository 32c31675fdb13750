#include "complete/gap_copier.hpp"

#include <algorithm>
#include <utility>

#include "core/order_statistics.hpp"

namespace gapless {
namespace {

auto is_usual(const std::vector<RowRange>& copies) {
  constexpr std::int64_t far_longer = 32;
  std::vector<std::int64_t> lengths(copies.size());
  std::ranges::transform(copies, lengths.begin(), &RowRange::size);
  const std::int64_t longest = lengths.empty() ? 0 : far_longer * upper_median(lengths);
  return [longest](const RowRange& copy) { return copy.size() <= longest; };
}

}  // namespace

GapCopier::GapCopier(Series series, const Random& random, double rate)
    : series_(series),
      random_(random),
      rate_(rate),
      owed_(random.uniform(0)),
      roles_(series.size(), Role::free) {}

void GapCopier::add(const RowRange& gap) {
  const std::int64_t span = series_.back().row - series_.front().row;
  const std::int64_t length =
      std::clamp<std::int64_t>(span / spans_per_longest_copy, 1, gap.size());
  owed_ += rate_;
  while (owed_ >= 1 && copies_.size() < series_.size()) {
    copies_.push_back({gap.begin, gap.begin + length});
    owed_ -= 1;
  }
}

std::vector<GapCopier::HiddenRow> GapCopier::place() {
  // A copy far longer than most would find no room once those lie all over the series.
  const auto first_long = std::ranges::stable_partition(copies_, is_usual(copies_)).begin();
  const auto usual = static_cast<std::size_t>(first_long - copies_.begin());
  for (std::size_t at = usual; at < copies_.size(); ++at) place_whole(copies_[at]);
  // In random order, since the room may run out and the earliest gaps must not get all of it.
  for (auto left = usual; left > 0; --left) {
    std::swap(copies_[draw(left)], copies_[left - 1]);
    place_whole(copies_[left - 1]);
  }
  return hidden_;
}

// Part of a copy falls on holes, and more of a long one than of a short one. Each is repeated with
// the chance of the share that it lost, so that on average it hides as many cells as it is long.
void GapCopier::place_whole(const RowRange& gap) {
  constexpr int most_attempts = 64;
  // Some series have no room at all, such as one that is known at every other step.
  constexpr int patience = 2000;
  while (4 * hidden_.size() < series_.size() && fruitless_attempts_ < patience) {
    const std::size_t before = hidden_.size();
    int attempts = 1;
    while (attempts <= most_attempts && !try_to_place(gap)) ++attempts;
    const std::size_t gained = hidden_.size() - before;
    fruitless_attempts_ = gained > 0 ? 0 : fruitless_attempts_ + attempts;
    if (attempts > most_attempts || draw(gap.size()) < gained) return;
  }
}

bool GapCopier::try_to_place(const RowRange& gap) {
  const auto left = series_.begin() + draw(series_.size());
  const std::int64_t end_row = left->row + gap.size() + 1;
  const auto farthest = left + std::min(gap.size() + 1, series_.end() - left);
  const auto right = std::partition_point(
      left, farthest, [&](const Sample& sample) { return sample.row < end_row; });
  if (right == series_.end() || right->row > end_row + gap.size() / 8) return false;

  const auto first = roles_.begin() + (left - series_.begin());
  const auto last = roles_.begin() + (right - series_.begin());
  if (*first == Role::hidden || *last == Role::hidden ||
      std::any_of(first + 1, last, [](Role role) { return role != Role::free; })) {
    return false;
  }
  std::fill(first + 1, last, Role::hidden);
  *first = *last = Role::edge;
  for (auto sample = left + 1; sample != right; ++sample) {
    hidden_.push_back({sample->row, gap.begin + (sample->row - left->row - 1)});
  }
  return true;
}

}  // namespace gapless

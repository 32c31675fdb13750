#include "matrix_features/list_summary.hpp"

#include <cmath>
#include <functional>

namespace gapless {
namespace {

// A pass over the entries is dear, and so worth more bins than one over the rows.
constexpr int distance_bin_bits = 13;
constexpr int row_bin_bits = 11;

/// The keys that hold the upper middle of a list, and its rank among them.
struct MedianBracket {
  std::uint64_t low;
  std::uint64_t high;
  std::int64_t rank;
};

/// The upper middle key, and the one before it in order.
struct MiddleKeys {
  std::uint64_t lower;
  std::uint64_t upper;
};

/// The bin that holds a rank, which becomes the rank within it.
int bin_of_rank(const std::vector<std::int64_t>& counts, std::int64_t& rank) {
  int bin = 0;
  while (rank >= counts[bin]) rank -= counts[bin++];
  return bin;
}

/// Exact selection without a sort: each pass counts the bracket's keys in bins, and keeps one bin.
MiddleKeys narrow_down(MedianBracket bracket, int bin_bits,
                       const std::function<KeyTally(const KeyWindow&)>& tally_of) {
  while (bracket.low < bracket.high || bracket.rank == 0) {
    const int width = static_cast<int>(std::bit_width(bracket.high - bracket.low));
    const KeyWindow window{bracket.low, bracket.high, std::max(0, width - bin_bits)};
    const KeyTally tally = tally_of(window);
    if (bracket.rank == 0) return {tally.before, tally.least};
    const auto bin = static_cast<std::uint64_t>(bin_of_rank(tally.counts, bracket.rank));
    bracket.low = std::max(tally.least, window.low + (bin << window.shift));
    bracket.high = std::min(tally.most, window.low + ((bin + 1) << window.shift) - 1);
  }
  return {bracket.low, bracket.low};
}

double root_mean(double squares, double count) {
  return count == 0 ? 0 : std::sqrt(squares / count);
}

ListSummary summarise_rows(PatternKernels& kernels, const RowList& list, double mean,
                           bool with_median) {
  const ListMoments moments = kernels.moments(list, mean);
  ListSummary summary{
      .mean = mean,
      .least = list.value_of(moments.least_key),
      .most = list.value_of(moments.most_key),
      .deviation = root_mean(moments.squares_below + moments.squares_above, moments.count),
      .rms_below = root_mean(moments.squares_below, moments.count_below),
      .rms_above = root_mean(moments.squares_above, moments.count_above)};
  if (!with_median) return summary;
  const auto count = static_cast<std::int64_t>(moments.count);
  const auto [lower, upper] =
      narrow_down({moments.least_key, moments.most_key, count / 2}, row_bin_bits,
                  [&](const KeyWindow& window) { return kernels.tally(list, window); });
  summary.median = (list.value_of(count % 2 == 0 ? lower : upper) + list.value_of(upper)) / 2;
  return summary;
}

}  // namespace

ListSummary summarise_lengths(PatternKernels& kernels, const SparsePattern& pattern,
                              bool with_median) {
  const double mean = static_cast<double>(pattern.entries()) / pattern.rows.count;
  return summarise_rows(kernels, {pattern.rows.count, pattern.rows.starts}, mean, with_median);
}

ListSummary summarise_means(PatternKernels& kernels, const RowList& means, bool with_median) {
  const ListMoments sums = kernels.moments(means, 0);
  // Rounding must not give equal members a spread.
  const double mean = std::clamp(sums.sum / sums.count, means.value_of(sums.least_key),
                                 means.value_of(sums.most_key));
  return summarise_rows(kernels, means, mean, with_median);
}

ListSummary summarise_distances(PatternKernels& kernels, const SparsePattern& pattern,
                                const EntryTotals& totals, bool with_median) {
  // About the integer nearest the mean, the squares are exact and nothing cancels.
  const std::int64_t count = pattern.entries();
  const WideSum centre = (totals.distances + count / 2) / count;
  const WideSum squares = totals.squares + centre * centre * count - 2 * centre * totals.distances;
  const double offset =
      static_cast<double>(static_cast<std::int64_t>(totals.distances - centre * count)) / count;
  ListSummary summary{
      .mean = static_cast<double>(totals.distances) / count,
      .least = static_cast<double>(totals.least),
      .most = static_cast<double>(totals.most),
      .deviation = std::sqrt(static_cast<double>(squares) / count - offset * offset)};
  if (!with_median) return summary;
  std::int64_t rank = count / 2;
  const int bin = bin_of_rank(totals.coarse_counts, rank);
  const auto [lower, upper] = narrow_down(
      {CoarseBins::first_in(bin), CoarseBins::first_in(bin + 1) - 1, rank}, distance_bin_bits,
      [&](const KeyWindow& window) { return kernels.tally_distances(pattern, window); });
  summary.median = static_cast<double>((count % 2 == 0 ? lower : upper) + upper) / 2;
  return summary;
}

}  // namespace gapless

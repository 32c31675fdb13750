// Stratified stochastic descent, after Gemulla, Nijkamp, Haas and Sismanis (2011). Rows and columns
// are each dealt to bands with equal numbers of cells. Blocks on one diagonal share no line, so
// they run side by side, and a block's columns stay in the cache. A block waits only for the two
// before it that share its lines, which keeps the result the same on any number of threads.
#include "backends/cpu/sgd.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <queue>
#include <ranges>

namespace gapless {
namespace {

using Band = std::vector<std::int32_t>;

int band_count(std::int64_t known) {
  constexpr double cells_per_block = 10'000;
  return std::clamp<int>(std::bit_floor(static_cast<unsigned>(std::sqrt(known / cells_per_block))),
                         4, 64);
}

template <class T>
class Blocks final : public SgdKernel<T> {
 public:
  Blocks(const Engine& engine, const CompressedLines<T>& rows, std::int64_t columns)
      : engine_(engine),
        known_(rows.known),
        bands_(band_count(rows.known)),
        row_bounds_(bands_ + 1, rows.count),
        column_bands_(bands_),
        block_starts_(bands_ * bands_ + 1),
        samples_(memory_.reserve(rows.known)) {
    for (int band = 0; band < bands_; ++band) {
      const std::int64_t entry = rows.first_entry + known_ * band / bands_;
      row_bounds_[band] =
          std::lower_bound(rows.starts, rows.starts + rows.count, entry) - rows.starts;
    }
    const std::vector<std::uint8_t> band_of = deal_columns(rows, columns);
    parallel_for(engine_.threads, bands_,
                 [&](std::int64_t band) { sort_band(rows, band_of, band); });
    block_starts_.back() = known_;
  }

  void run(const SgdEpoch<T>& epoch, double* squared_error) override {
    const std::vector<int> diagonals = epoch.shuffled(bands_);
    const Shrinking of_rows = shrinking(epoch.rate, epoch.left, epoch.of_left);
    const Shrinking of_columns = shrinking(epoch.rate, epoch.right, epoch.of_right);
    std::vector<std::atomic<int>> row_turns(bands_);
    std::vector<std::atomic<int>> column_turns(bands_);
    std::vector<double> errors(bands_ * bands_);
    parallel_for(engine_.threads, std::ssize(errors), [&](std::int64_t task) {
      const auto turn = static_cast<int>(task / bands_);
      const auto down = static_cast<int>(task % bands_);
      const int across = (down + diagonals[turn]) % bands_;
      for (std::atomic<int>* band : {&row_turns[down], &column_turns[across]}) {
        for (int seen = *band; seen != turn; seen = *band) band->wait(seen);
      }
      const auto rows = std::views::iota(row_bounds_[down], row_bounds_[down + 1]);
      const std::int64_t* starts = &block_starts_[down * bands_ + across];
      of_rows.apply(turn, epoch.left, rows);
      of_columns.apply(turn, epoch.right, column_bands_[across]);
      errors[task] = engine_.routines<T>().sparse->descend(
          {starts[1] - starts[0], samples_ + starts[0], epoch.left.data, epoch.right.data,
           epoch.left.width, epoch.of_left.constant, epoch.of_right.constant,
           static_cast<T>(1 / epoch.rate)});
      for (std::atomic<int>* band : {&row_turns[down], &column_turns[across]}) {
        ++*band;
        band->notify_all();
      }
    });
    *squared_error += std::accumulate(errors.begin(), errors.end(), 0.0);
  }

 private:
  /// The ridge, taken in the middle of every run of `period` turns rather than at every cell.
  struct Shrinking {
    template <class Numbers>
    void apply(int turn, Lines<T> lines, const Numbers& numbers) const {
      if (kept.empty() || turn % period != period / 2) return;
      for (const std::int64_t line : numbers) {
        T* vector = lines[line];
#pragma omp simd
        for (int place = 0; place < lines.width; ++place) vector[place] *= kept[place];
      }
    }

    int period = 1;
    std::vector<T> kept;
  };

  [[nodiscard]] Shrinking shrinking(double rate, Lines<T> lines, const Unknowns& unknowns) const {
    if (unknowns.ridge == 0 && unknowns.offset_ridge == 0) return {};
    // Often enough that each time takes little, but not more often than a line has cells.
    const double wanted = std::min(50 * rate * unknowns.ridge, 0.5 * known_ / lines.count);
    const int times = std::bit_ceil(static_cast<unsigned>(std::clamp<double>(wanted, 1, bands_)));
    Shrinking result{bands_ / times, std::vector<T>(lines.width)};
    for (int place = 0; place < lines.width; ++place) {
      result.kept[place] = static_cast<T>(std::exp(-rate * unknowns.ridge_at(place) / times));
    }
    return result;
  }

  /// Each column in turn goes to the band that has the fewest cells so far.
  std::vector<std::uint8_t> deal_columns(const CompressedLines<T>& rows, std::int64_t columns) {
    const std::int64_t stride = std::clamp<std::int64_t>(known_ / (64 * columns + 1), 1, 61) | 1;
    std::vector<std::int64_t> counts(columns);
    for (auto entry = rows.first_entry; entry < rows.end_entry(); entry += stride) {
      ++counts[rows.indices[entry]];
    }
    using Load = std::pair<std::int64_t, std::uint8_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
    for (int band = 0; band < bands_; ++band) lightest.emplace(0, band);
    std::vector<std::uint8_t> band_of(columns);
    for (std::int32_t column = 0; column < columns; ++column) {
      const auto [load, band] = lightest.top();
      lightest.pop();
      lightest.emplace(load + counts[column] + 1, band);
      band_of[column] = band;
      column_bands_[band].push_back(column);
    }
    return band_of;
  }

  void sort_band(const CompressedLines<T>& rows, const std::vector<std::uint8_t>& band_of,
                 std::int64_t band) {
    const std::int64_t* starts = rows.starts;
    const std::int64_t end_row = row_bounds_[band + 1];
    std::vector<std::int64_t> cursors(bands_);
    for (auto entry = starts[row_bounds_[band]]; entry < starts[end_row]; ++entry) {
      ++cursors[band_of[rows.indices[entry]]];
    }
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(),
                        starts[row_bounds_[band]] - rows.first_entry);
    std::ranges::copy(cursors, block_starts_.begin() + band * bands_);

    // A few rows take turns, so that one step need not wait for the step before it.
    constexpr int together = 16;
    struct Place {
      std::int32_t row;
      std::int64_t entry;
    };
    Place places[together];
    int active = 0;
    for (auto next_row = static_cast<std::int32_t>(row_bounds_[band]);
         next_row < end_row || active > 0;) {
      for (; active < together && next_row < end_row; ++next_row) {
        if (starts[next_row + 1] > starts[next_row])
          places[active++] = {next_row, starts[next_row]};
      }
      for (int index = 0; index < active; ++index) {
        auto& [row, entry] = places[index];
        const std::int32_t column = rows.indices[entry];
        samples_[cursors[band_of[column]]++] = {row, column, rows.values[entry]};
        if (++entry == starts[row + 1]) places[index--] = places[--active];
      }
    }
  }

  Engine engine_;
  std::int64_t known_;
  int bands_;
  std::vector<std::int64_t> row_bounds_;
  std::vector<Band> column_bands_;
  std::vector<std::int64_t> block_starts_;
  Scratch<ListedCell<T>> memory_;
  ListedCell<T>* samples_;
};

}  // namespace

template <class T>
std::unique_ptr<SgdKernel<T>> open_cpu_sgd(const Engine& engine, const CompressedLines<T>& rows,
                                           std::int64_t columns) {
  return std::make_unique<Blocks<T>>(engine, rows, columns);
}

template std::unique_ptr<SgdKernel<float>> open_cpu_sgd(const Engine&,
                                                        const CompressedLines<float>&,
                                                        std::int64_t);
template std::unique_ptr<SgdKernel<double>> open_cpu_sgd(const Engine&,
                                                         const CompressedLines<double>&,
                                                         std::int64_t);

}  // namespace gapless

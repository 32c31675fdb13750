#include "advice/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "advice/converted.hpp"
#include "advice/timing_room.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "kernels/transfers.hpp"

namespace gapless {
namespace {

constexpr int turns_each = 4;
constexpr int rounds_in_turn = 4;  ///< The first few of a turn refill the caches.
constexpr double least_round_seconds = 0.0005;
// Padding on this scale cannot win, and would take long to lose.
constexpr double hopeless_growth = 8;
constexpr double trifling_bytes = 64 << 20;

/// Whole numbers from 1 to 1024. Their products add up exactly in any order, so formats must agree
/// to the last bit, and no value of the user's can overflow or slow the arithmetic down.
std::vector<double> whole_numbers(const Context& context, std::int64_t count, int stream) {
  std::vector<double> numbers(count);
  const Random random(context.seed, stream);
  parallel_ranges(thread_count(context), count, 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    for (auto at = begin; at < end; ++at)
      numbers[at] = static_cast<int>(random.bits(at) % 1024) + 1;
  });
  return numbers;
}

double bytes_beside_csr(const FormatCost& cost) {
  return cost.format == SparseFormat::csr ? 0 : cost.bytes;
}

std::string why_skipped(const TimingRoom& room, const ProductTraits& traits,
                        const FormatCost& cost) {
  if (traits.entries == 0) return "there is nothing to multiply";
  if (std::max({traits.rows, traits.columns, traits.entries}) >=
      std::numeric_limits<std::int32_t>::max()) {
    return "the kernels take fewer than 2^31 rows, columns and nonzeros";
  }
  const double growth = cost.bytes / bytes_in(SparseFormat::csr, traits);
  if (growth > hopeless_growth && cost.bytes > trifling_bytes) {
    return fmt::format("padding makes it {:.0f} times the size of CSR", growth);
  }
  return room.lack(bytes_beside_csr(cost));
}

/// Formats take turns, so that whatever else slows the machine slows them alike.
class FormatRace {
 public:
  FormatRace(const Context& context, Device& device, const SparseMatrix& pattern)
      : context_(context),
        device_(device),
        pattern_(pattern),
        csr_(device, pattern, whole_numbers(context, std::ssize(pattern.column_indices), 0)),
        x_(copied_array<double>(device, whole_numbers(context, pattern.columns, 1))),
        y_(cleared_array<double>(device, pattern.rows)) {
    device.products().multiply(csr_.arrays(), x_.data(), y_.data());
    expected_ = y_.download();
  }

  void enter(FormatCost& cost, std::int64_t width) {
    check_stop(context_);
    const double seconds = seconds_for(
        [&] { runners_.push_back({cost, {device_, pattern_, csr_, cost.format, width}}); });
    Runner& runner = runners_.back();
    runner.timing = {std::numeric_limits<double>::infinity(),
                     cost.format == SparseFormat::csr ? 0 : seconds};
    check_product(runner);
    while (run_round(runner) < least_round_seconds) runner.repeats *= 2;
  }

  /// Times those that have entered, and frees them.
  void run() {
    for (int turn = 0; turn < turns_each; ++turn) {
      report_progress(context_, "timing formats", static_cast<double>(turn) / turns_each);
      for (Runner& runner : runners_) {
        for (int round = 0; round < rounds_in_turn; ++round) {
          const double seconds = run_round(runner);
          runner.timing.seconds = std::min(runner.timing.seconds, seconds / runner.repeats);
          if (seconds < least_round_seconds) runner.repeats *= 2;
        }
        runner.cost.timing = runner.timing;
      }
    }
    runners_.clear();
  }

 private:
  struct Runner {
    FormatCost& cost;
    ConvertedMatrix matrix;
    FormatTiming timing{};
    int repeats = 1;
  };

  template <class Work>
  double seconds_for(Work work) {
    if (!device_.is_host()) device_.transfers()->finish();
    const auto start = std::chrono::steady_clock::now();
    work();
    if (!device_.is_host()) device_.transfers()->finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  double run_round(const Runner& runner) {
    check_stop(context_);
    return seconds_for([&] {
      for (int repeat = 0; repeat < runner.repeats; ++repeat)
        runner.matrix.multiply(x_.data(), y_.data());
    });
  }

  void check_product(const Runner& runner) {
    found_.assign(pattern_.rows, -1);  // No product is negative, so a row that is left out shows.
    y_.upload(found_);
    runner.matrix.multiply(x_.data(), y_.data());
    device_.download(found_.data(), y_.data(), found_.size() * sizeof(double));
    if (found_ == expected_) return;
    throw Error(ErrorKind::system,
                fmt::format("{} and CSR gave different products on {}; try another --device",
                            words::name(runner.cost.format), device_.name()));
  }

  const Context& context_;
  Device& device_;
  const SparseMatrix& pattern_;
  DeviceCsr csr_;
  Buffer<double> x_;
  Buffer<double> y_;
  std::vector<double> expected_;
  std::vector<double> found_;
  std::vector<Runner> runners_;
};

}  // namespace

void measure_formats(const Context& context, Device& device, const SparseMatrix& pattern,
                     const ProductTraits& traits, std::span<FormatCost> costs) {
  const TimingRoom room(context, device, traits);
  for (FormatCost& cost : costs) cost.skipped = why_skipped(room, traits, cost);
  if (!costs[static_cast<int>(SparseFormat::csr)].skipped.empty()) return;

  FormatRace race(context, device, pattern);
  double held = 0;
  for (FormatCost& cost : costs) {
    if (!cost.skipped.empty()) continue;
    if (!room.lack(held + bytes_beside_csr(cost)).empty()) {
      race.run();
      held = 0;
    }
    race.enter(cost, static_cast<std::int64_t>(padded_width(cost.format, traits)));
    held += bytes_beside_csr(cost);
  }
  race.run();
}

}  // namespace gapless

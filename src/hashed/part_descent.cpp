#include "hashed/part_descent.hpp"

#include <cmath>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "kernels/arrays.hpp"
#include "kernels/hashed.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t start_stream = 0x4c54'0000'0000;
constexpr std::uint64_t draw_stream = 0x4c56'0000'0000;

std::int64_t end_line(const RoundSchedule& schedule, std::int64_t part) {
  return part + 1 < std::ssize(schedule.parts) ? schedule.parts[part + 1].first_line
                                               : std::ssize(schedule.counts);
}

std::vector<float> penalties_of(const RoundSchedule& schedule, double ridge) {
  std::vector<float> penalties(schedule.counts.size());
  std::ranges::transform(schedule.counts, penalties.begin(), [&](std::int32_t count) {
    return static_cast<float>(ridge / std::max(count, 1));
  });
  return penalties;
}

/// Lines without a known cell are zero, and stay so.
Buffer<float> first_lines(const Context& context, Device& device, const RoundSchedule& schedule,
                          int rank) {
  const int width = PartDescent::width_for(rank);
  const std::size_t size = schedule.counts.size() * width;
  const auto lines = std::make_unique_for_overwrite<float[]>(size);
  const Random random(context.seed, start_stream);
  parallel_for(thread_count(context), std::ssize(schedule.parts), [&](std::int64_t part) {
    const PartLayout& layout = schedule.parts[part];
    double sum = 0;
    for (const TileSample& sample :
         schedule.all_samples().subspan(layout.first_sample, layout.samples)) {
      sum += sample.value;
    }
    const double reach = 2 * std::sqrt(sum / static_cast<double>(layout.samples) / rank);
    for (std::int64_t line = layout.first_line; line < end_line(schedule, part); ++line) {
      const int used = schedule.counts[line] > 0 ? rank : 0;
      for (int place = 0; place < width; ++place) {
        lines[line * width + place] =
            place < used ? static_cast<float>(reach * random.uniform(line * rank + place)) : 0;
      }
    }
  });
  return {device, std::span<const float>(lines.get(), size)};
}

}  // namespace

int PartDescent::width_for(int rank) {
  return static_cast<int>(round_up(rank, 16));
}

PartDescent::PartDescent(const Context& context, Device& device, const RoundSchedule& schedule,
                         const LshSgdSettings& settings)
    : device_(device),
      schedule_(schedule),
      seed_(context.seed),
      part_tiles_(device, schedule.part_tiles),
      tiles_(device, schedule.list.tiles),
      samples_(device, schedule.all_samples()),
      tile_lines_(device, schedule.list.lines),
      round_starts_(device, schedule.list.round_starts),
      crossing_starts_(device, schedule.crossing_starts),
      crossings_(device, schedule.crossings),
      penalties_(device, penalties_of(schedule, settings.ridge)),
      lines_(first_lines(context, device, schedule, settings.rank)),
      kept_lines_(device, lines_.size()),
      rates_(device, std::ssize(schedule.parts)),
      slice_losses_(device, std::ssize(schedule.list.tiles) * SampleTile::slices),
      epoch_{.parts = static_cast<int>(schedule.parts.size()),
             .part_tiles = part_tiles_.data(),
             .tile_count = std::ssize(schedule.list.tiles),
             .tiles = tiles_.data(),
             .samples = samples_.data(),
             .tile_lines = tile_lines_.data(),
             .round_starts = round_starts_.data(),
             .widest_round = schedule.list.widest_round,
             .batch = settings.batch,
             .crossing_starts = crossing_starts_.data(),
             .crossings = crossings_.data(),
             .lines = {lines_.data(), settings.rank, width_for(settings.rank), penalties_.data()},
             .rates = rates_.data(),
             .draws = Random(seed_, draw_stream)} {
  slice_losses_.zero();
  keep();
}

std::vector<double> PartDescent::losses() {
  rates_.upload(std::vector<float>(parts(), 1));
  return measure();
}

std::vector<double> PartDescent::take_epoch(int number, std::span<const float> rates) {
  rates_.upload(rates);
  epoch_.draws = Random(seed_, draw_stream + number);
  device_.hashed().descend(epoch_);
  return measure();
}

std::vector<double> PartDescent::measure() {
  device_.hashed().measure(epoch_, slice_losses_.data());
  const std::vector<double> of_slices = slice_losses_.download();
  std::vector<double> of_parts(parts());
  for (std::size_t slice = 0; slice < of_slices.size(); ++slice) {
    of_parts[schedule_.list.tiles[slice / SampleTile::slices].part] += of_slices[slice];
  }
  return of_parts;
}

void PartDescent::keep() {
  copy(lines_, kept_lines_, 0, penalties_.size());
}

void PartDescent::roll_back(int part) {
  copy(kept_lines_, lines_, schedule_.parts[part].first_line, end_line(schedule_, part));
}

void PartDescent::roll_back_all() {
  copy(kept_lines_, lines_, 0, penalties_.size());
}

void PartDescent::copy(const Buffer<float>& from, const Buffer<float>& to, std::int64_t first_line,
                       std::int64_t end_line) {
  const int width = epoch_.lines.width;
  const std::int64_t first = first_line * width;
  device_.arrays().for_each(end_line - first_line, width,
                            steps::Scale{from.data() + first, to.data() + first, 1}, nullptr);
}

DenseMatrix<float> PartDescent::download() const {
  return {penalties_.size(), epoch_.lines.width, lines_.download()};
}

}  // namespace gapless

#include "backends/cpu/hashed.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "backends/cpu/sample_routines.hpp"

namespace gapless {
namespace {

/// The ridge shrinks the lines of rows that are all zero without end, and arithmetic on subnormal
/// numbers is many times slower.
class FlushToZero {
#ifdef __x86_64__
 public:
  FlushToZero() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushToZero() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

SampleRun run_of(const Epoch& epoch, const SampleTile& tile, int begin, int end) {
  return {epoch.samples + tile.first_sample + begin, end - begin,
          epoch.tile_lines + tile.first_line, epoch.lines};
}

}  // namespace

void CpuHashed::project(const RowProjection& projection) {
  parallel_ranges(engine_.threads, projection.rows, lines_per_task(projection.rows, 4),
                  [&](std::int64_t begin, std::int64_t end) {
                    for (std::int64_t row = begin; row < end; ++row) project_row(projection, row);
                  });
}

void CpuHashed::descend(const Epoch& epoch) {
  parallel_for(engine_.threads, epoch.parts, [&](std::int64_t part) {
    if (epoch.rates[part] == 0) return;
    [[maybe_unused]] const FlushToZero flush;
    if (epoch.batch == 1) {
      descend_singly(epoch, static_cast<int>(part));
    } else {
      descend_in_batches(epoch, static_cast<int>(part));
    }
  });
}

// The samples of a round touch nothing in common, so one after another is the same as all at once.
void CpuHashed::descend_singly(const Epoch& epoch, int part) const {
  for (const SampleTile& tile : epoch.tiles_of(part)) {
    // Another core has just read the lines for the loss; fetch them all at once.
    for (const std::int32_t line : std::span(epoch.tile_lines + tile.first_line, tile.lines)) {
      __builtin_prefetch(epoch.line(line), 1);
    }
    engine_.set->samples->descend(run_of(epoch, tile, 0, tile.samples), epoch.rates[part]);
  }
}

void CpuHashed::descend_in_batches(const Epoch& epoch, int part) const {
  const float rate = epoch.rates[part];
  Scratch<float> scratch;
  float* room = scratch.reserve(2 * epoch.widest_round * epoch.lines.width);
  std::vector<CrossingLine> cells(std::size_t{2} * epoch.widest_round * epoch.batch);
  descend_in_two_phases(epoch, part, room, [&](std::span<const MiniBatch> batches) {
    // Most draws miss the cache. In a loop of their own, the misses overlap.
    CrossingLine* cell = cells.data();
    for (const MiniBatch batch : batches) {
      for (int member = 0; member < epoch.batch; ++member) *cell++ = batch[member];
    }
    for (std::size_t index = 0; index < batches.size(); ++index) {
      const std::int32_t line = batches[index].line;
      const BatchStep step{epoch.line(line), epoch.kept(line, rate), rate,
                           &cells[index * epoch.batch], epoch.batch};
      engine_.set->samples->step_line(step, epoch.lines, room + index * epoch.lines.width);
    }
  });
}

void CpuHashed::measure(const Epoch& epoch, double* slice_losses) {
  parallel_for(engine_.threads, epoch.tile_count, [&](std::int64_t index) {
    const SampleTile& tile = epoch.tiles[index];
    if (epoch.rates[tile.part] == 0) return;
    [[maybe_unused]] const FlushToZero flush;
    for (int slice = 0; slice < SampleTile::slices; ++slice) {
      slice_losses[index * SampleTile::slices + slice] = engine_.set->samples->loss(
          run_of(epoch, tile, tile.slice_start(slice), tile.slice_start(slice + 1)));
    }
  });
}

}  // namespace gapless

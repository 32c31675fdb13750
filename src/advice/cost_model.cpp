#include "advice/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "advice/cost_weights.hpp"

namespace gapless {
namespace {

/// The sizes in bytes between which data goes from all cached to all uncached.
struct CacheRange {
  double fits;
  double spills;

  [[nodiscard]] double uncached_share(double bytes) const {
    return std::log(std::clamp(bytes, fits, spills) / fits) / std::log(spills / fits);
  }
};

}  // namespace

ProductWork work_of(SparseFormat format, const ProductTraits& traits, bool is_host) {
  const CacheRange for_matrix = is_host ? CacheRange{3e7, 3e8} : CacheRange{2e7, 6e7};
  const CacheRange for_vector = is_host ? CacheRange{1e6, 1e8} : CacheRange{8e6, 6e7};
  const double x_bytes = sizeof(double) * traits.columns;
  const double y_bytes = sizeof(double) * traits.rows;
  const double width = padded_width(format, traits);

  ProductWork work;
  if (format == SparseFormat::csr) {
    work.csr_entries = traits.entries;
    work.csr_rows = traits.rows;
    work.leftovers = traits.leftovers;
    work.surprises = traits.surprises;
  } else if (format == SparseFormat::coo || format == SparseFormat::hyb) {
    work.coo_entries = format == SparseFormat::coo ? traits.entries : traits.tail_entries;
    work.coo_rows = format == SparseFormat::coo ? traits.filled_rows : traits.tail_rows;
  }
  (format == SparseFormat::dia ? work.dia_slots : work.ell_slots) = traits.rows * width;
  work.padded_rows = width > 0 ? traits.rows : 0;
  work.serial_steps = is_host ? 0 : std::max(0.0, width - 64);
  work.passes = work.coo_entries > 0 ? 2 : 1;

  const double held = bytes_in(format, traits) + x_bytes + y_bytes;
  const double updated = std::min(y_bytes, 32 * work.coo_rows);  // Memory moves 32 bytes at least.
  work.bytes = held + updated;
  work.uncached_bytes = work.bytes * for_matrix.uncached_share(held);
  work.uncached_updates = updated * for_vector.uncached_share(y_bytes);
  if (format == SparseFormat::dia) return work;

  const double in_order = work.csr_entries + work.coo_entries;
  const double misses = traits.lines_of_many * for_vector.uncached_share(x_bytes);
  work.gathers = in_order * traits.lines_of_few;
  work.fetches = in_order * traits.lines_of_many;
  work.ell_fetches = (traits.entries - in_order) * traits.lines_of_many;
  work.uncached_fetches = traits.entries * misses;
  work.uncached_coo_fetches = work.coo_entries * misses;
  return work;
}

double expected_seconds(SparseFormat format, const ProductTraits& traits, bool is_host) {
  const ProductWork work = work_of(format, traits, is_host);
  const ProductWork& weights = is_host ? cpu_weights : cuda_weights;
  double seconds = 0;
  for (const auto& [name, kind] : kinds_of_work) seconds += work.*kind * weights.*kind;
  return seconds;
}

}  // namespace gapless

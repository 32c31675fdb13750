#include "complete/outages.hpp"

#include <algorithm>
#include <cmath>

#include "core/order_statistics.hpp"

namespace gapless {
namespace {

/// A row with fewer known cells than this has lost most of them, and more than chance explains.
double outage_threshold(const Profile& profile) {
  std::vector<std::int32_t> counts = profile.row_counts;
  std::erase(counts, 0);
  const double usual = upper_median(counts);
  const double deviation =
      std::sqrt(usual * (1 - usual / static_cast<double>(profile.used_columns)));
  return std::max(1.0, std::min(usual / 2, usual - 4 * deviation));
}

}  // namespace

Outages::Outages(const Profile& profile) : rows_before_(profile.row_counts.size() + 1) {
  const double threshold = outage_threshold(profile);
  for (std::size_t row = 0; row < profile.row_counts.size(); ++row) {
    rows_before_[row + 1] = rows_before_[row] + (profile.row_counts[row] < threshold ? 1 : 0);
  }
}

}  // namespace gapless

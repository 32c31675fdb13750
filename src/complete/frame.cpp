#include "complete/frame.hpp"

#include <utility>

namespace gapless {
namespace {

template <class IsKept>
Selection select(std::size_t count, const IsKept& is_kept) {
  Selection selection{.places = std::vector<std::int32_t>(count, Selection::left_out)};
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_kept(index)) continue;
    selection.places[index] = static_cast<std::int32_t>(selection.size());
    selection.members.push_back(static_cast<std::int32_t>(index));
  }
  return selection;
}

}  // namespace

Frame::Frame(const Job& job, Scaling column_scaling)
    : scaling(std::move(column_scaling)),
      rows(select(job.profile.row_counts.size(),
                  [&](auto row) { return job.table.time || job.profile.row_counts[row] > 0; })),
      columns(
          select(scaling.scales.size(), [&](auto column) { return scaling.scales[column] > 0; })) {}

}  // namespace gapless

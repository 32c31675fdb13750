#pragma once

#include <array>

#include "comm/ranks.hpp"
#include "core/progress.hpp"
#include "kernels/buffer.hpp"
#include "shards/tour.hpp"

namespace gapless {

/// Over all ranks.
struct TourSurvey {
  Survey cells;
  std::int64_t rows = 0;
};

template <class T>
TourSurvey survey_of(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour) {
  Buffer<Survey> parts(device, 1);
  parts.zero();
  std::int64_t rows = 0;
  tour.pass({.reads_columns = false}, [&](const Stop<T>& stop) {
    check_stop(context);
    stop.cells->add_survey(parts.data());
    rows += stop.left.count;
  });
  const Survey own = parts.download()[0];
  std::array sums{own.known, own.squares, static_cast<double>(rows)};
  ranks.sum_on_host(sums);
  return {{sums[0], sums[1]}, static_cast<std::int64_t>(sums[2])};
}

}  // namespace gapless

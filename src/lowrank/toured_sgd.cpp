#include "lowrank/toured_sgd.hpp"

#include "core/progress.hpp"
#include "lowrank/course.hpp"

namespace gapless {

template <class T>
TouredSgd<T>::TouredSgd(const Context& context, Device& device, Ranks& ranks, Tour<T>& tour,
                        const AlsSettings& settings, FactorPair<T>& factors)
    : context_(context),
      device_(device),
      tour_(tour),
      settings_(settings),
      factors_(factors),
      survey_(survey_of(context, device, ranks, tour)),
      sample_step_(std::max<std::int64_t>(1, ceil_div(survey_.rows, Course<T>::enough_lines))),
      sample_room_(device, survey_.rows / sample_step_ * width_for(settings)),
      sample_{sample_room_.data(), survey_.rows / sample_step_, width_for(settings)} {
  sample_room_.zero();
}

template <class T>
AlsOutcome TouredSgd<T>::go_on(const std::vector<double>& record) {
  const auto between_epochs = [&](AlsOutcome& so_far, const auto& take_record) {
    record_ = take_record;
    if (watch_) watch_(so_far);
  };
  const Lines<T> right = factors_[Side::columns];
  return Sgd<T>(context_, device_, *this, survey_.cells)
      .fit(settings_, factors_, 0,
           {survey_.rows > right.count ? sample_ : right, record, between_epochs});
}

template <class T>
void TouredSgd<T>::run(const SgdEpoch<T>& epoch, double* squared_error) {
  tour_.pass({.reads_columns = false, .moves_left = true}, [&](const Stop<T>& stop) {
    check_stop(context_);
    if (stop.rows.known > 0) {
      SgdEpoch<T> part = epoch;
      part.left = stop.left;
      part.order = Random(epoch.order.bits(0), stop.first_row);
      // A shard has only its share of a column's cells, and so of its ridge.
      const double share = static_cast<double>(stop.rows.known) / survey_.cells.known;
      part.of_right.ridge *= share;
      part.of_right.offset_ridge *= share;
      device_.low_rank<T>().open_sgd(stop.rows, epoch.right.count)->run(part, squared_error);
    }
    copy_sampled_lines(stop);
  });
}

template <class T>
void TouredSgd<T>::copy_sampled_lines(const Stop<T>& stop) {
  const std::int64_t top = stop.first_row;
  const std::int64_t first = ceil_div(top, sample_step_);
  const std::int64_t count =
      std::min(sample_.count, ceil_div(top + stop.left.count, sample_step_)) - first;
  if (count <= 0) return;
  const Lines<T> spread{stop.left[first * sample_step_ - top], count,
                        static_cast<int>(sample_.width * sample_step_)};
  device_.arrays().for_each(count, sample_.width,
                            steps::CopyPlaces<T>{spread, 0, sample_.slice(first, count), 0},
                            nullptr);
}

template class TouredSgd<float>;
template class TouredSgd<double>;

}  // namespace gapless

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gapless/table.hpp"
#include "report/chart_data.hpp"

namespace gapless::report {

/// What a page calls the rows or the columns of a table.
struct Naming {
  const std::vector<std::string>& labels;
  int first_number = 0;

  /// A long label is cut short, so that labels cannot swell the page.
  [[nodiscard]] std::string operator()(std::int64_t index) const;
};

/// Rows or columns, gathered into runs of one length so that a picture can hold them all.
class Bins {
 public:
  Bins(std::int64_t items, std::int64_t most_bins);

  [[nodiscard]] std::int64_t count() const;
  /// Of every bin but the last, which may be shorter.
  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] std::int64_t begin(std::int64_t bin) const { return bin * length_; }
  [[nodiscard]] std::int64_t end(std::int64_t bin) const;

  /// Labels each bin by its first and last item.
  [[nodiscard]] ChartAxis axis(std::string title, const Naming& naming) const;
  [[nodiscard]] ChartAxis time_axis(const TimeAxis& time, const Naming& naming) const;

 private:
  std::int64_t items_;
  std::int64_t length_;
};

}  // namespace gapless::report

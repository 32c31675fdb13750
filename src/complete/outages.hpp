#pragma once

#include <cstdint>
#include <vector>

#include "survey/profile.hpp"
#include "survey/series.hpp"

namespace gapless {

/// The rows in which most series are absent together.
class Outages {
 public:
  explicit Outages(const Profile& profile);

  [[nodiscard]] bool cover_most_of(const RowRange& rows) const {
    return 2 * (rows_before_[rows.end] - rows_before_[rows.begin]) > rows.size();
  }

 private:
  std::vector<std::int64_t> rows_before_;
};

}  // namespace gapless

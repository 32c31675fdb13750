#pragma once

#include "shards/shards.hpp"
#include "shards/tour.hpp"

namespace gapless {

/// Over shards that stay in the device, as does their left factor.
template <class T>
class ResidentTour final : public Tour<T> {
 public:
  ResidentTour(const Shards<T>& shards, Lines<T> left)
      : Tour<T>({shards.columns(), shards.largest_rows(), shards.is_sparse(),
                 shards.all().size() == 1}),
        shards_(shards),
        left_(left) {}

 private:
  void go_round(const Errand& errand, const typename Tour<T>::Visit& visit) override {
    for (const Shard<T>& shard : shards_.all()) {
      visit({shard.cells.get(), left_.slice(shard.first_row, shard.rows), shard.first_row,
             shard.by_row});
    }
    if (errand.reads_cells) this->traffic_.rows += shards_.rows();
  }

  const Shards<T>& shards_;
  Lines<T> left_;
};

}  // namespace gapless

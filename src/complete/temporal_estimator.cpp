#include "complete/temporal_estimator.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "survey/holes.hpp"

namespace gapless {
namespace {

class GridEstimator final : public Estimator {
 public:
  GridEstimator(const Job& job, GridMap map, DenseMatrix<float> grid)
      : job_(job), map_(std::move(map)), grid_(std::move(grid)) {}

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override {
    std::vector<double> estimates(holes.size());
    std::ranges::transform(holes, estimates.begin(), [&](const Cell& cell) { return at(cell); });
    return estimates;
  }
  void fill_holes(DenseMatrix<float>& cells) const override { fill_any(cells); }
  void fill_holes(DenseMatrix<double>& cells) const override { fill_any(cells); }

 private:
  [[nodiscard]] double at(const Cell& cell) const {
    const Cell place = map_.on_grid(cell);
    if (place.column == Cell::unseen) return hole<>;
    const float value = grid_(place.row, place.column);
    return job_.limits.bounds.clamp(map_.units[place.column].restored(value));
  }

  template <class T>
  void fill_any(DenseMatrix<T>& cells) const {
    for_each_hole(job_.context, job_.table, [&](const Cell& cell) {
      cells(cell.row, cell.column) = static_cast<T>(at(cell));
    });
  }

  const Job& job_;
  GridMap map_;
  DenseMatrix<float> grid_;
};

class GridSpreads final : public Spreads {
 public:
  GridSpreads(const Job& job, GridMap map, DenseMatrix<float> grid)
      : job_(job), map_(std::move(map)), grid_(std::move(grid)) {}

  [[nodiscard]] std::vector<double> of_holes(std::span<const Cell> holes,
                                             std::span<const double> /*estimates*/) const override {
    std::vector<double> spreads(holes.size());
    std::ranges::transform(holes, spreads.begin(), [&](const Cell& cell) { return at(cell); });
    return spreads;
  }

  void for_all_holes(const Matrix& /*filled*/, const Visit& visit) const override {
    for_each_hole(job_.context, job_.table, [&](const Cell& cell) { visit(cell, at(cell)); });
  }

 private:
  [[nodiscard]] double at(const Cell& cell) const {
    const Cell place = map_.on_grid(cell);
    if (place.column == Cell::unseen) return hole<>;
    return map_.units[place.column].scale * grid_(place.row, place.column);
  }

  const Job& job_;
  GridMap map_;
  DenseMatrix<float> grid_;
};

}  // namespace

void adopt_fills(const Job& job, const GridMap& map, temporal::Fills fills, Fitted& fitted) {
  fitted.estimator = std::make_unique<GridEstimator>(job, map, std::move(fills.values));
  if (fills.spreads.values.empty()) return;
  fitted.spreads = std::make_unique<GridSpreads>(job, map, std::move(fills.spreads));
}

}  // namespace gapless

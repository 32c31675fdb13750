#include "complete/spread_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gapless {
namespace {

class ModelledSpreads final : public Spreads {
 public:
  ModelledSpreads(const Job& job, SpreadModel model, std::span<const Sample> earlier)
      : model_(std::move(model)), around_(job, KnownCells(job.table), model_.noises, earlier) {}

  [[nodiscard]] std::vector<double> of_holes(std::span<const Cell> holes,
                                             std::span<const double> estimates) const override {
    const std::vector<Surrounding> around = around_.of_holes(holes);
    std::vector<double> spreads(holes.size());
    for (std::size_t index = 0; index < holes.size(); ++index) {
      spreads[index] = spread(holes[index].column, around[index], estimates[index]);
    }
    return spreads;
  }

  void for_all_holes(const Matrix& filled, const Visit& visit) const override {
    around_.for_all_holes([&](const Cell& cell, const Surrounding& around) {
      visit(cell, spread(cell.column, around, value_at(filled, cell.row, cell.column)));
    });
  }

 private:
  [[nodiscard]] double spread(std::int64_t column, const Surrounding& around,
                              double estimate) const {
    const ColumnNoise& noise = model_.noises[column];
    if (noise.size == 0) return 0;
    return noise.size * model_.column_factors[column] *
           model_.difficulty(signs_of(around, noise, estimate));
  }

  SpreadModel model_;
  Surroundings around_;
};

}  // namespace

Signs signs_of(const Surrounding& around, const ColumnNoise& noise, double estimate) {
  const double size = std::abs(estimate) + 0.05 * noise.size;
  return {std::log(around.distance),
          std::log(0.2 + around.jump / noise.size),
          std::log(size / (std::abs(noise.centre) + noise.size)),
          std::log1p(std::abs(estimate - noise.centre) / noise.size),
          std::log(around.row_unrest),
          std::log1p(around.row_count),
          std::log(noise.size)};
}

double SpreadModel::difficulty(const Signs& signs) const {
  double sum = 0;
  for (int sign = 0; sign < sign_count; ++sign) {
    if (std::isfinite(signs[sign])) sum += powers[sign] * (signs[sign] - usual_signs[sign]);
  }
  return std::exp(std::clamp(sum, -30.0, 30.0));
}

std::unique_ptr<Spreads> modelled_spreads(const Job& job, SpreadModel model,
                                          std::span<const Sample> earlier) {
  return std::make_unique<ModelledSpreads>(job, std::move(model), earlier);
}

}  // namespace gapless

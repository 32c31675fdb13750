#include "lowrank/solver.hpp"

#include <utility>

#include "lowrank/layout.hpp"
#include "shards/resident_tour.hpp"

namespace gapless {

template <class T>
Solver<T>::Solver(const Context& context, Device& device, const DenseCells<T>& cells)
    : context_(context),
      device_(device),
      row_count_(cells.rows),
      columns_(cells.columns),
      dense_(cells) {}

template <class T>
Solver<T>::Solver(const Context& context, Device& device, StoredLines<T> rows, std::int64_t columns)
    : context_(context),
      device_(device),
      row_count_(rows.view().count),
      columns_(columns),
      rows_(std::make_unique<StoredLines<T>>(std::move(rows))) {}

template <class T>
FactorPair<T> Solver<T>::new_factors(const AlsSettings& settings) const {
  return {device_, row_count_, columns_, settings};
}

template <class T>
AlsOutcome Solver<T>::fit(const AlsSettings& settings, FactorPair<T>& factors,
                          std::optional<int> given_rank) {
  if (settings.step == AlsStep::stochastic) {
    return sgd().fit(settings, factors, given_rank.value_or(0));
  }
  Ranks alone;
  ResidentTour<T> tour(shards(), factors[Side::rows]);
  Als<T> als(context_, device_, alone, tour, settings, factors);
  return given_rank ? als.resume(*given_rank) : als.fit();
}

template <class T>
void Solver<T>::fit_rows(const AlsSettings& settings, FactorPair<T>& factors) {
  Ranks alone;
  ResidentTour<T> tour(shards(), factors[Side::rows]);
  Als<T>(context_, device_, alone, tour, settings, factors).fit_rows();
}

template <class T>
const Shards<T>& Solver<T>::shards() {
  if (shards_) return *shards_;
  sgd_.reset();
  return is_sparse() ? shards_.emplace(device_, rows_->view(), columns_)
                     : shards_.emplace(device_, dense_);
}

template <class T>
Sgd<T>& Solver<T>::sgd() {
  if (sgd_) return *sgd_;
  shards_.reset();
  if (!rows_) {
    DenseMatrix<T> cells{row_count_, columns_, std::vector<T>(row_count_ * columns_)};
    device_.download(cells.values.data(), dense_.values, cells.values.size() * sizeof(T));
    rows_ = std::make_unique<StoredLines<T>>(device_, to_sparse(cells));
  }
  return sgd_.emplace(context_, device_, rows_->view(), columns_);
}

template class Solver<float>;
template class Solver<double>;

}  // namespace gapless

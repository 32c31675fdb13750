#pragma once

#include <algorithm>

#include "kernels/lone_crew.hpp"
#include "kernels/robust_admm.hpp"

namespace gapless {

/// Runs the fast ADMM on one vector of a batch in host memory, and stores its result.
template <class T, class Crew>
void separate_on_host(Crew& crew, const RobustBatch<T>& batch, std::int64_t index) {
  robust::AdmmMemory<T> memory;
  std::vector<double> table(robust::Slopes<T>::table_size(batch.basis.count));
  batch.results[index] =
      robust::Admm<T, Crew>(crew, memory, table.data(), batch.basis.count).run(batch, index);
}

template <class T>
class ReferenceRobust final : public RobustKernelsFor<T> {
 public:
  std::vector<double> gram(const Columns<const T>& columns) override {
    const int count = columns.count;
    std::vector<double> products(count * count);
    for (std::int64_t row = 0; row < columns.length; ++row) {
      for (int pair = 0; pair < count * count; ++pair) {
        products[pair] += double{columns(row, pair / count)} * columns(row, pair % count);
      }
    }
    return products;
  }

  void combine(const Columns<const T>& from, std::span<const double> weights,
               const Columns<T>& to) override {
    for (std::int64_t row = 0; row < from.length; ++row) {
      for (int column = 0; column < to.count; ++column) {
        double sum = 0;
        for (int source = 0; source < from.count; ++source) {
          sum += from(row, source) * weights[source * to.count + column];
        }
        to(row, column) = static_cast<T>(sum);
      }
    }
  }

  void separate(const RobustBatch<T>& batch, const std::function<void()>& poll) override {
    for (std::int64_t index = 0; index < batch.count; ++index) {
      poll();
      const std::int64_t first = index * batch.basis.length;
      Crew crew{{}, batch.basis, batch.values + first, batch.clean + first};
      separate_on_host(crew, batch, index);
    }
  }

 private:
  struct Crew : robust::LoneCrew {
    Columns<const T> basis;
    const T* values;
    T* states;

    template <class Rule>
    void pass(const Rule& rule, const T* coefficients, double* totals) const {
      const int products = Rule::weights * basis.count;
      std::fill_n(totals, Rule::terms + products, 0);
      for (std::int64_t row = 0; row < basis.length; ++row) {
        robust::Entry<T> entry{0, values[row], states[row]};
        for (int column = 0; column < basis.count; ++column) {
          entry.explained += basis(row, column) * coefficients[column];
        }
        rule(entry);
        states[row] = entry.state;
        for (int term = 0; term < Rule::terms; ++term) totals[term] += entry.terms[term];
        for (int product = 0; product < products; ++product) {
          totals[Rule::terms + product] +=
              double{entry.weights[product / basis.count]} * basis(row, product % basis.count);
        }
      }
    }
  };
};

}  // namespace gapless

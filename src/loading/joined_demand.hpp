#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/network.hpp"
#include "kernels/paths.hpp"

namespace gapless {

struct StepRange {
  std::int64_t first = 0;
  int count = 0;

  bool operator==(const StepRange&) const = default;
};

/// Memory for `TripBatch`.
struct TripRoom {
  std::int32_t* origins;
  double* amounts;
};

/// A demand whose zones are matched with nodes, read by destination. Destinations are numbered
/// from 0, and are those zones that some pair from another node leads to.
class JoinedDemand {
 public:
  static constexpr std::int32_t unknown = -1;

  /// Checks ids and shapes, but no value. The demand must outlive this.
  JoinedDemand(const Network& network, const Demand& demand, int threads);

  [[nodiscard]] const Demand& demand() const { return demand_; }
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] std::int32_t node_of(std::int32_t zone) const { return node_of_[zone]; }
  [[nodiscard]] std::int32_t destinations() const { return static_cast<int>(targets_.size()); }
  [[nodiscard]] std::int32_t zone_of(std::int32_t destination) const {
    return targets_[destination];
  }
  /// For each destination and one more, a bound on the trips to those before it.
  [[nodiscard]] const std::vector<std::int64_t>& trip_starts() const { return starts_; }
  /// A bound on the trips to any one destination; at least 1.
  [[nodiscard]] std::int64_t most_trips() const;

  /// Writes the trips to a few destinations from `first` on, one for each of `inbound`, and adds
  /// their amounts to `totals`. Pairs that have nothing in these steps are left out.
  void gather(std::int32_t first, StepRange steps, std::span<Inbound> inbound, const TripRoom& room,
              std::span<double> totals) const;

  struct Source {
    std::int32_t zone;
    double amount;
  };

  /// What each zone sends to a destination over all steps, where that is above 0.
  [[nodiscard]] std::vector<Source> sources_of(std::int32_t destination) const;

 private:
  struct Cell {
    std::int64_t step;
    double value;
  };

  void sort_pairs();
  void sort_cells(const SparseMatrix& table);
  template <bool IsSingle, class Values>
  [[gnu::flatten]] void gather_some(const Values& table, std::int32_t first, StepRange steps,
                                    std::span<Inbound> inbound, TripRoom room,
                                    double* totals) const;
  /// The same for one step that is a whole origin-destination matrix.
  template <class T>
  void gather_matrix(const T* matrix, std::int32_t first, std::span<Inbound> inbound, TripRoom room,
                     double* totals) const;
  /// Calls `visit(source zone, column)` for a range of the pairs that lead to a destination. A
  /// pair's repeats follow one another.
  template <class Visit>
  void for_each_pair(std::int32_t destination, std::int64_t first, std::int64_t last,
                     Visit visit) const;
  /// Calls `visit(step, value)` for the values above 0.
  template <class T, class Visit>
  void for_each_amount(const DenseMatrix<T>& table, std::int64_t column, std::int64_t first,
                       std::int64_t last, Visit visit) const;
  template <class Visit>
  void for_each_amount(const SparseMatrix& table, std::int64_t column, std::int64_t first,
                       std::int64_t last, Visit visit) const;

  const Demand& demand_;
  int threads_;
  std::int64_t steps_;
  std::vector<std::int32_t> node_of_;
  std::vector<std::int32_t> targets_;
  std::vector<std::int64_t> starts_{0};
  std::vector<std::int64_t> columns_;  ///< Of listed pairs, by destination and then source.
  std::vector<std::int64_t> cell_starts_;
  std::vector<Cell> cells_;  ///< Those of a sparse table, by column.
};

}  // namespace gapless

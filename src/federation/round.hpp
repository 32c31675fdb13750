// One round of alternating least squares between owners (errata of paper 001, "A stronger
// protocol"). Each owner solves its columns from the public row factor and sends the normal
// equations of every row. The server adds them up, and answers with the next row factor.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "federation/line_systems.hpp"
#include "gapless/matrix.hpp"

namespace gapless::federation {

/// Well above the rounding of fixed-point sums, which could otherwise make a system indefinite.
constexpr double least_ridge = 1e-6;

/// Summed over the owners, and told to all of them. They describe the round's first row factor.
enum Tally { known_cells, fitted_columns, hidden_cells, log_loss, objective, tally_count };

/// What is public of a round, and the same for all owners.
struct Round {
  std::int64_t rows = 0;
  int rank = 0;
  double ridge = 0;

  bool operator==(const Round&) const = default;

  // A message holds each row's system, the upper triangle of the column factor's Gram matrix, and
  // the tallies. An answer holds the row factor and the tallies.
  [[nodiscard]] std::int64_t systems_size() const { return rows * system_size(rank); }
  [[nodiscard]] std::int64_t message_size() const {
    return systems_size() + triangle(rank + 2) + tally_count;
  }
  [[nodiscard]] std::int64_t answer_size() const { return rows * (rank + 2) + tally_count; }
};

/// The server's whole part in a round. Throws if the sums have no finite solution.
std::vector<double> answer_to(int threads, const Round& round, std::span<const double> sums);

/// The largest round that a server takes.
struct RoundLimits {
  int rank = 0;
  std::int64_t message_size = 0;

  [[nodiscard]] bool admit(const Round& round) const {
    return round.rank <= rank && round.message_size() <= message_size;
  }
};

/// An owner's way to the others.
class Gathering {
 public:
  virtual ~Gathering() = default;

  [[nodiscard]] virtual RoundLimits limits() const = 0;
  /// Waits for the answer to the sum of all owners' messages. It has the round's `answer_size`.
  virtual std::vector<double> exchange(const Round& round, std::span<const double> message) = 0;
};

/// Appends the upper triangle of factor' factor.
void append_gram(const DenseMatrix<double>& factor, std::vector<double>& message);

}  // namespace gapless::federation

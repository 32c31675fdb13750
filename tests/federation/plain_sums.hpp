// The protocol in one process, with a thread for each owner, and with sums that are neither masked
// nor rounded to fixed point. It is the oracle for runs through a server.
#pragma once

#include <barrier>
#include <thread>
#include <vector>

#include "federation/search.hpp"

namespace gapless::federation {

class PlainSums {
 public:
  explicit PlainSums(int owners) : messages_(owners), barrier_(owners) {}

  class Seat final : public Gathering {
   public:
    Seat(PlainSums& sums, int seat) : sums_(sums), seat_(seat) {}

    [[nodiscard]] RoundLimits limits() const override { return {512, 1 << 25}; }

    std::vector<double> exchange(const Round& round, std::span<const double> message) override {
      sums_.messages_[seat_] = message;
      sums_.barrier_.arrive_and_wait();
      if (seat_ == 0) sums_.answer(round);
      sums_.barrier_.arrive_and_wait();
      return sums_.answer_;
    }

   private:
    PlainSums& sums_;
    int seat_;
  };

 private:
  void answer(const Round& round) {
    std::vector<double> sums(round.message_size());
    for (const std::span<const double> message : messages_) {
      std::ranges::transform(sums, message, sums.begin(), std::plus{});
    }
    answer_ = answer_to(1, round, sums);
  }

  std::vector<std::span<const double>> messages_;
  std::vector<double> answer_;
  std::barrier<> barrier_;
};

/// `tables` are in the order of their owners' seats.
inline std::vector<FilledTable> fill_with_plain_sums(const Context& context,
                                                     const FillOptions& options,
                                                     const std::vector<Table>& tables) {
  PlainSums sums(static_cast<int>(tables.size()));
  std::vector<FilledTable> filled(tables.size(), {.model = Model(nullptr)});
  std::vector<std::jthread> owners;
  owners.reserve(tables.size());
  for (int seat = 0; seat < std::ssize(tables); ++seat) {
    owners.emplace_back([&, seat] {
      OwnColumns columns(context, options, tables[seat], seat);
      PlainSums::Seat gathering(sums, seat);
      filled[seat] = columns.fill(fit_together(columns, options, gathering));
    });
  }
  owners.clear();
  return filled;
}

}  // namespace gapless::federation

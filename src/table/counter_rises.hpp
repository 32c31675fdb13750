// How far a counter rose from each poll to the next, through wraps and restarts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gapless/counters.hpp"

namespace gapless {

struct CounterRises {
  std::vector<Poll> polls;    ///< Without those that are zero only because they failed.
  std::vector<double> rises;  ///< Up to each poll. NaN where that is not known.
  std::int64_t wraps = 0;
  std::int64_t restarts = 0;
  std::int64_t false_zeros = 0;
  double first_restart = 0;  ///< Its time.
  bool is_counter = true;
};

/// `polls` are in the order of their times, which all differ.
CounterRises rises_of(std::vector<Poll> polls, std::optional<int> bits);

inline double value_of_poll(const Poll& poll) {
  return static_cast<double>(poll.count) + poll.rest;
}

}  // namespace gapless

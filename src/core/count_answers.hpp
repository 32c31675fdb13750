#pragma once

#include <algorithm>
#include <span>

#include "gapless/fill.hpp"

namespace gapless {

inline void count_answers(std::span<const Answer> answers, FillSummary& summary) {
  const auto count = [&](CellStatus status) {
    return std::ranges::count(answers, status, &Answer::status);
  };
  summary.filled = count(CellStatus::filled);
  summary.fallback = count(CellStatus::fallback);
  summary.unfilled = count(CellStatus::unfilled);
}

}  // namespace gapless

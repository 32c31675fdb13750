// A trial hides known cells, so that a method can be scored where the truth is at hand. The score
// only carries over to the real holes if the hidden cells are as hard to fill as they are.
#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "core/random.hpp"
#include "survey/oddities.hpp"

namespace gapless {

struct Trial {
  std::vector<Cell> cells;  ///< In the order of `precedes`.
  std::vector<double> truths;
};

using Trials = std::vector<Trial>;

/// Draws for different purposes are independent of each other.
enum class Purpose { choosing, reporting, comparing };

/// How many of the known cells a trial hides.
struct TrialSize {
  double share = 0.1;
  double most = 100'000;
};

/// One trial for a large table and several for a small one; none if no cell can be spared. Every
/// column keeps a known cell, and so does every row of a table without time. `warnings` is
/// told of holes that the trials cannot stand for.
Trials draw_trials(const Job& job, Purpose purpose, const TrialSize& size = {},
                   Warnings* warnings = nullptr);

std::int64_t hidden_count(const Trials& trials);

/// About `target` single cells, more of them in rows and columns that have more holes.
std::vector<Cell> hide_scattered(const Job& job, const Random& random, double target);

}  // namespace gapless

#pragma once

#include <cstdint>

#include "core/random.hpp"
#include "gapless/generate.hpp"

namespace gapless {

constexpr double first_monday_of_2024 = 1'704'067'200;

/// The options, with an example's defaults put in.
struct Recipe {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  int rank = 0;
  double known = 0;
  double noise = 0;
  bool with_truth = false;
  int events = 0;
  bool counts_up = false;
};

/// Each use of chance has its own numbers, so that changing one option leaves the rest alone.
enum class Draw : std::uint64_t {
  left = 0x67656e00,
  right,
  noise,
  holes,
  outages,
  levels,
  events,
  places,
  trips
};

inline Random random_for(const Context& context, Draw draw) {
  return {context.seed, static_cast<std::uint64_t>(draw)};
}

DenseMatrix<double> gaussian_factor(const Random& random, std::int64_t rows, int rank,
                                    double deviation);

template <class T>
Generated traffic_example(const Context& context, const Recipe& recipe);

template <class T>
Generated low_rank_example(const Context& context, const Recipe& recipe);

Generated ratings_example(const Context& context, const Recipe& recipe);

}  // namespace gapless

#pragma once

#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "temporal/trees.hpp"

namespace gapless::temporal {

struct Growth {
  int most_trees;
  float rate;
};

/// Examples dealt into folds, for forests that are judged on examples they have not seen.
class Folds {
 public:
  /// Examples with one hash stay together.
  Folds(const Binned& examples, std::span<const std::uint64_t> hashes, int count);

  /// Grows a forest without each fold, and cuts them where they stop helping the folds they lack.
  /// Returns their mean, and in `unseen` each example's value from the forest that lacked it.
  Forest grow(const Context& context, std::span<const float> targets,
              std::span<const float> weights, const Growth& growth, const Random& random,
              std::vector<float>& unseen) const;

 private:
  struct Part {
    std::vector<std::int64_t> members;
    Binned examples;
  };
  struct Fold {
    Part own;
    Part rest;
  };

  std::vector<Fold> folds_;
};

}  // namespace gapless::temporal

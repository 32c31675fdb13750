// The two ways to a normal for a table: from the table itself, or from a saved model.
#pragma once

#include "anomalies/judge.hpp"
#include "survey/oddities.hpp"

namespace gapless::anomalies {

struct Setup {
  NormalModel::Parts model;
  std::vector<std::int64_t> series_of_column;  ///< In the model, or `Cell::unseen`.
  Rows rows;
  std::string device = "cpu";
  Warnings warnings;
};

/// Leaves each series' noise and level to `Judge::learn`.
Setup learn_normal(const Context& context, const Table& table, const Profile& profile);

Setup apply_normal(const Context& context, const NormalModel::Parts& model, const Table& table);

/// A value less its usual one in units of the spread, within the range that pursuit can square.
inline double departure_of(const SeriesNormal& normal, double tick, double value) {
  return std::clamp((value - normal.usual_at(tick)) / normal.spread, -1e6, 1e6);
}

}  // namespace gapless::anomalies

// The two ways to a normal for a table: from the table itself, or from a saved model.
#pragma once

#include "anomalies/judge.hpp"
#include "anomalies/scores.hpp"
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

/// Both arguments must outlive it.
RowReader departures_of(const Table& table, const Setup& setup);

}  // namespace gapless::anomalies

#pragma once

#include "lowrank/als.hpp"
#include "scale/checkpoint.hpp"
#include "scale/fit_source.hpp"
#include "scale/fit_state.hpp"
#include "shards/depot.hpp"

namespace gapless {

/// What the ranks of one process share.
template <class T>
struct SourceRun {
  const Context& context;
  World& processes;
  const RowSource<T>& source;
  const SourceJob& job;
  AlsSettings settings;  ///< With the step that the plans of all processes allow.
  Schedule schedule;
  FitState<T>& state;
  const Checkpoint<T>* checkpoint;
  Depot<T>* depot;  ///< Null if the cells are resident.
  SourceFit<T>& fit;
};

/// The work of one rank, of those in `team`. It leaves the factors in the run's state.
template <class T>
void run_rank(const SourceRun<T>& run, World& team, Device& device);

}  // namespace gapless

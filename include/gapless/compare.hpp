// Every method that suits a table, scored on the same hidden cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/fill.hpp"
#include "gapless/table.hpp"

namespace gapless {

struct MethodScore {
  Method method = Method::automatic;  ///< As `FillOptions` would ask for it.
  Method used = Method::als;          ///< What that came to; it differs only for `automatic`.
  Accuracy accuracy;
  // The root of the squared errors over that of the squared values: on the cells that the method
  // was given, if it makes estimates of those, and on the hidden ones.
  std::optional<double> sampled_error;
  double unsampled_error = 0;
  double seconds = 0;  ///< Of the whole fit, with its own trials.
  std::string device;
};

struct Comparison {
  std::int64_t cells = 0;  ///< Hidden from all methods alike.
  Baseline baseline = Baseline::column_mean;
  Accuracy baseline_accuracy;
  std::int64_t period = 0;          ///< In steps; 0 if there is none.
  std::vector<MethodScore> scores;  ///< From the simplest method to `automatic`.
  std::vector<std::string> warnings;
};

/// `options.method` and `options.level` are ignored. Throws if no known cell can be spared.
Comparison compare(const Context& context, const FillOptions& options, const Table& table);

}  // namespace gapless

// What a command has to tell, whether to people or as JSON.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gapless/compare.hpp"
#include "gapless/devices.hpp"
#include "gapless/fill.hpp"
#include "gapless/inspect.hpp"
#include "request.hpp"

namespace gapless::cli {

struct FillOutcome {
  std::string format;
  FillSummary summary;
};

struct CompareOutcome {
  std::string format;
  Inspection table;
  Comparison comparison;
};

struct InspectOutcome {
  std::string format;
  Inspection table;
  std::optional<OmegaRank> rank;
  bool is_clock = false;
  std::string first_row;  ///< Labels, where there are any.
  std::string last_row;
};

struct GenerateOutcome {
  Inspection table;
};

struct Outcome {
  std::variant<FillOutcome, CompareOutcome, InspectOutcome, GenerateOutcome, Devices> result;
  std::vector<std::string> warnings;
  double seconds = 0;
};

/// Runs the command, and publishes its files.
Outcome run(const Request& request);

std::string as_text(const Request& request, const Outcome& outcome);
std::string as_json(const Outcome& outcome);

}  // namespace gapless::cli

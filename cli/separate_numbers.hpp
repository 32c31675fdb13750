#pragma once

#include <optional>
#include <string>

#include "gapless/separate.hpp"
#include "outcome.hpp"
#include "section.hpp"

namespace gapless::cli {

/// The options of `separate` that only tables take.
struct NumberFlags {
  std::string sparse;
  std::optional<int> iterations;
  // These need a dictionary.
  std::optional<double> rho;
  std::optional<SeparationSolver> solver;
  std::optional<Precision> precision;
};

void add_number_flags(Parser& parser, Request& request, NumberFlags& flags);

/// Throws if an option is given that only tables take.
void refuse_number_flags(const NumberFlags& flags);

/// Without a dictionary, the table is split as a whole. `options` has the alpha and the gap.
Outcome separate_numbers(const Request& request, const std::string& dictionary,
                         SeparationOptions options, const NumberFlags& flags, Outputs& outputs);

}  // namespace gapless::cli

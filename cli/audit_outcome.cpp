#include "audit_outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "gapless/words.hpp"

namespace gapless::cli {
namespace {

std::string column_name(const TableFile& file, std::int64_t column) {
  const std::vector<std::string>& labels = file.table().column_labels;
  return labels.empty() ? std::to_string(column + file.first_number()) : labels[column];
}

Json json_of(const Exposure& exposure) {
  return {{"correlation", exposure.correlation},
          {"upload_correlation", exposure.upload_correlation},
          {"weight_error", exposure.weight_error},
          {"value_error", exposure.value_error}};
}

}  // namespace

void add_findings(const Audit& audit, const TableFile& file, Outcome& outcome) {
  constexpr std::size_t most_named = 5;
  std::string names;
  Json exposed = Json::array();
  for (const Exposure& exposure :
       std::span(audit.columns).first(std::min(most_named, audit.columns.size()))) {
    const std::string name = column_name(file, exposure.column);
    names += fmt::format("{}{} ({:.3f})", names.empty() ? "" : ", ", name, exposure.correlation);
    exposed.emplace_back(Json{{"column", name}}).update(json_of(exposure));
  }
  const Exposure& median = audit.median;
  outcome.text +=
      line("Upload", fmt::format("correlates {:.3f} with the truth, at the median of {}",
                                 median.upload_correlation,
                                 words::counted(std::ssize(audit.columns), "column"))) +
      line("Attack",
           fmt::format("correlates {:.3f}, and {:.3f} to {:.3f} for four columns in five",
                       median.correlation, audit.low_correlation, audit.high_correlation)) +
      line("Size",
           fmt::format("is guessed within {}, and values within {}, but for the unit in the key",
                       words::percent(median.weight_error), words::percent(median.value_error))) +
      line("Exposed", names) + line("Verdict", audit.verdict);
  outcome.json.update(json_of(median));
  outcome.json.update({{"correlation_low", audit.low_correlation},
                       {"correlation_high", audit.high_correlation},
                       {"audited_columns", audit.columns.size()},
                       {"most_exposed", exposed},
                       {"verdict", audit.verdict}});
}

}  // namespace gapless::cli

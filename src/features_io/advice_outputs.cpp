#include "features_io/advice_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/page.hpp"

namespace gapless {

std::string advice_header(const AdviceOptions& options) {
  return std::string("advice,coo_bytes,csr_bytes,ell_bytes,hyb_bytes,dia_bytes,") +
         (options.measure
              ? "coo_seconds,csr_seconds,ell_seconds,hyb_seconds,dia_seconds,fastest,slowdown,"
              : "");
}

std::string advice_fields(const AdviceOptions& options, const std::optional<Advice>& advice) {
  std::string fields;
  if (!advice) return fields.append(std::ranges::count(advice_header(options), ','), ',');
  fields.append(words::name(advice->format)) += ',';
  for (const FormatCost& cost : advice->formats) fields += fmt::format("{:.0f},", cost.bytes);
  if (!options.measure) return fields;
  for (const FormatCost& cost : advice->formats) {
    fields += cost.timing ? fmt::format("{:.4g},", cost.timing->seconds) : ",";
  }
  const std::optional<AdviceVerdict>& verdict = advice->verdict;
  return fields + (verdict
                       ? fmt::format("{},{:.4g},", words::name(verdict->fastest), verdict->slowdown)
                       : ",,");
}

report::Html advice_section(const Advice& advice) {
  constexpr double longest_bar = 3;
  const auto bar = [&](double time) {
    return report::with_bar(time < 100 ? fmt::format("{:.2f}", time) : "over 100",
                            std::min(1.0, time / longest_bar));
  };
  const std::optional<FormatTiming>& csr =
      advice.formats[static_cast<int>(SparseFormat::csr)].timing;
  std::vector<std::string> titles = {"Format", "Size", "Expected time, CSR = 1"};
  if (csr) titles.insert(titles.end(), {"Measured time, CSR = 1", "Product", "Conversion"});
  std::vector<report::DataRow> rows;
  for (const FormatCost& cost : advice.formats) {
    const std::string_view name = words::name(cost.format);
    report::DataRow row{{cost.skipped.empty() ? report::Html(name)
                                              : report::with_note(name, "skipped: " + cost.skipped),
                         words::size(cost), bar(cost.expected_time)},
                        cost.format == advice.format};
    if (csr && cost.timing) {
      row.cells.insert(
          row.cells.end(),
          {bar(cost.timing->seconds / csr->seconds), words::brief_time(cost.timing->seconds),
           cost.format == SparseFormat::csr ? "none"
                                            : words::brief_time(cost.timing->conversion_seconds)});
    }
    row.cells.resize(titles.size());
    rows.push_back(std::move(row));
  }
  const std::string verdict =
      advice.verdict ? " The advice was " + words::verdict(advice) + "." : "";
  return report::section(fmt::format("Advice: {} on {}", words::name(advice.format), advice.device),
                         advice.reason + verdict, report::data_table(titles, rows));
}

}  // namespace gapless

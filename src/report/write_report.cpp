#include <fmt/core.h>

#include "core/progress.hpp"
#include "gapless/report.hpp"
#include "gapless/words.hpp"
#include "report/page.hpp"
#include "report/sections.hpp"

namespace gapless {
namespace {

report::Page page_of(const Context& context, const ReportOptions& options,
                     const report::Fills& fills, const FillSummary& summary) {
  using namespace report;
  report_progress(context, "Drawing the page", 0);
  Html body = summary_section(options, summary) + warning_list(options.warnings);
  body += holes_section(options, fills.table);
  report_progress(context, "Drawing the page", 0.5);
  body += columns_section(context, options, fills);
  body += side_by_side(errors_section(options, summary) + coverage_section(summary));
  const std::string subtitle =
      fmt::format("{}; filled on {}{}", words::shape(summary.rows, summary.columns, summary.known),
                  summary.device, options.is_prediction ? " from a saved model" : "");
  return {options.title, subtitle, body};
}

}  // namespace

void write_report(const Context& context, const ReportOptions& options, const Table& table,
                  const FilledTable& result, const std::string& path, Outputs& outputs) {
  const report::Fills fills = report::fills_of(table, result);
  report::write_page(page_of(context, options, fills, result.summary), path, outputs);
}

void write_report(const Context& context, const ReportOptions& options, const Table& table,
                  std::span<const Cell> wanted, const FilledCells& result, const std::string& path,
                  Outputs& outputs) {
  const report::Fills fills = report::fills_of(table, wanted, result.answers);
  report::write_page(page_of(context, options, fills, result.summary), path, outputs);
}

}  // namespace gapless

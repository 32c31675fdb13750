// The sections of the page about a filled table.
#pragma once

#include "gapless/report.hpp"
#include "report/fills.hpp"
#include "report/html.hpp"

namespace gapless::report {

/// The few figures that matter most.
Html summary_section(const ReportOptions& options, const FillSummary& summary);

Html holes_section(const ReportOptions& options, const Table& table);

/// Some of the columns, each with its known values, fills and intervals.
Html columns_section(const Context& context, const ReportOptions& options, const Fills& fills);

/// The errors on hidden cells, method by method.
Html errors_section(const ReportOptions& options, const FillSummary& summary);

/// Promised against achieved coverage.
Html coverage_section(const FillSummary& summary);

}  // namespace gapless::report

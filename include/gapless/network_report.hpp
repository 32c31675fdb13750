// Offline pages that draw a network: where its nodes have positions, or else in a fixed layout.
#pragma once

#include <string>

#include "gapless/network_files.hpp"
#include "gapless/report.hpp"

namespace gapless {

void write_report(const Context& context, const ReportOptions& page, const Network& network,
                  const Demand& demand, const LoadOptions& options, const LoadResult& result,
                  const std::string& path, Outputs& outputs);

void write_report(const Context& context, const ReportOptions& page, const Network& network,
                  const RouteOptions& options, const RouteResult& result,
                  const TimeSpelling& spelling, const std::string& path, Outputs& outputs);

}  // namespace gapless

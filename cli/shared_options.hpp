#pragma once

#include "request.hpp"
#include "section.hpp"

namespace gapless::cli {

/// Those of every command: the device, the seed, --json and the like.
void add_common(Parser& command, Request& request);
/// A table, and how to read it.
void add_table(Parser& command, Request& request);
void add_reading(Parser& command, ReadOptions& read);
/// How a CSV file is written, for all commands that read one.
void add_dialect(Parser& command, CsvOptions& csv);
/// --report and --level.
void add_report(Parser& command, Request& request);
/// The files of a fill, with its report.
void add_results(Parser& command, Request& request);
/// The settings of the methods.
void add_tuning(Parser& command, FillOptions& fill);
void add_time_options(Parser& command, TimeOptions& times);

}  // namespace gapless::cli

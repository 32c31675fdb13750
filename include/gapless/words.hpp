// How numbers and results are spelled for people, so that summaries and pages agree. Only what
// `name` gives is fixed; the wording of the rest may change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gapless/compare.hpp"
#include "gapless/fill.hpp"

namespace gapless::words {

/// `text` with control characters and bytes that are not UTF-8 written as \xNN, so that a label
/// from a file can neither steer a terminal nor break a page.
std::string printable(std::string_view text);

/// Such as "1,234".
std::string grouped(std::int64_t count);
/// Such as "1 row" or "1,234 rows".
std::string counted(std::int64_t count, std::string_view noun);
/// Such as "4.56%".
std::string percent(double share);
/// Four significant digits, or all those before the point.
std::string figure(double value);
/// Such as "5 min" or "1 d".
std::string duration(double seconds);
/// Such as "288 steps (1 d)". `step_seconds` is 0 where time is only numbered.
std::string period(std::int64_t steps, double step_seconds);
/// Such as "10 rows x 4 columns, 30 known (75%)".
std::string shape(std::int64_t rows, std::int64_t columns, std::int64_t known);

// What options and JSON call each choice.
std::string_view name(Method method);
std::string_view name(Baseline baseline);
std::string_view name(Effort effort);
std::string_view name(Precision precision);
std::string_view name(SolverStep step);
std::string_view name(Partition partition);
/// Such as "auto (blend)", where the method that was asked for came to another.
std::string name(const MethodScore& score);
/// What it does, in a few words.
std::string_view description(Method method);
/// The description of the method that was used, with the settings that it chose.
std::string details(const FillSummary& summary);
/// Such as "4 by kmeans, of 10 to 19 each; compactness 1.2, separation 3.4".
std::string details(const PartsSummary& parts);

/// The coverage to quote for `level`: that of the nearest level that was checked.
std::optional<Coverage> coverage_near(const Holdout& holdout, double level);

}  // namespace gapless::words

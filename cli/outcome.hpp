// What a command has to tell, to people and as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/inspect.hpp"
#include "request.hpp"

namespace gapless::cli {

using Json = nlohmann::ordered_json;

struct Outcome {
  std::string text;  ///< Made of `line`s.
  Json json;
  std::vector<std::string> warnings;
};

/// Both add what every command tells: the files, the seconds, and in JSON the warnings.
std::string as_text(const Outcome& outcome, const Paths& paths, double seconds);
std::string as_json(const Outcome& outcome, double seconds);

/// One line of a summary, in which `text` can do no harm to a terminal.
std::string line(std::string_view heading, const std::string& text);
/// The lines that name the request's table and give its shape, as `words::shape` spells it.
std::string read_lines(const Request& request, const std::string& format, const std::string& shape);

std::string shape_text(const Inspection& table);
Json shape_json(const Inspection& table);
Json baseline_json(Baseline baseline, const Accuracy& accuracy);
Json period_or_null(std::int64_t steps);

/// `first`, and then what `second` adds to it.
std::vector<std::string> joined(std::vector<std::string> first,
                                const std::vector<std::string>& second);

}  // namespace gapless::cli

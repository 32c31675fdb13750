// The advice on formats, as columns of the table of features and as a section of their page.
#pragma once

#include <optional>
#include <string>

#include "gapless/advice.hpp"
#include "report/html.hpp"

namespace gapless {

/// Both end each field with a comma. A file without advice gets empty ones.
std::string advice_header(const AdviceOptions& options);
std::string advice_fields(const AdviceOptions& options, const std::optional<Advice>& advice);

report::Html advice_section(const Advice& advice);

}  // namespace gapless

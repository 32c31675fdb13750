#pragma once

#include "gapless/advice.hpp"
#include "outcome.hpp"

namespace gapless::cli {

std::string advice_lines(const Advice& advice);
Json advice_json(const Advice& advice);

}  // namespace gapless::cli

#pragma once

#include <string>
#include <string_view>

#include "gapless/fill.hpp"

namespace gapless::cli {

/// "resident", "host" or "disk".
std::string_view residence_of(const Plan& plan);

/// Such as "streamed from disk, 32 shards, 1 rank".
std::string plan_text(const Plan& plan);

/// The plan that is made before any work, with what it has to assume.
std::string first_plan_text(const Plan& plan, const FillOptions& options);

}  // namespace gapless::cli

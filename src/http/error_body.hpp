// The body of a refusal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gapless::http {

std::string error_body(std::string_view message);
/// Nothing if the body is no such thing, as a proxy's is not.
std::optional<std::string> message_in(std::string_view body);

}  // namespace gapless::http

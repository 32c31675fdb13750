#include "http/error_body.hpp"

#include <nlohmann/json.hpp>

namespace gapless::http {

using Json = nlohmann::json;

std::string error_body(std::string_view message) {
  return Json{{"error", message}}.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::optional<std::string> message_in(std::string_view body) {
  const Json json = Json::parse(body, nullptr, false);
  const auto message = json.find("error");
  if (message == json.end() || !message->is_string()) return std::nullopt;
  return message->get<std::string>();
}

}  // namespace gapless::http

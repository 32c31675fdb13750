// The only file that includes Boost.Beast, which is slow to compile.
#include "http/head.hpp"

#include <algorithm>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <limits>

namespace gapless::http {
namespace {

namespace beast = boost::beast;

template <bool is_request>
std::optional<Head> parse_head(std::string_view text) {
  beast::http::parser<is_request, beast::http::empty_body> parser;
  parser.header_limit(longest_head);
  parser.body_limit(std::numeric_limits<std::int64_t>::max());
  beast::error_code error;
  parser.put(boost::asio::buffer(text.data(), text.size()), error);
  if (error || !parser.is_header_done()) return std::nullopt;

  const auto& message = parser.get();
  Head head{.keeps_alive = message.keep_alive()};
  for (const auto& field : message) head.headers.emplace_back(field.name_string(), field.value());
  if (const auto length = parser.content_length()) {
    head.length = static_cast<std::int64_t>(*length);
    if (head.length < 0) return std::nullopt;
  } else if (parser.is_done()) {
    head.length = 0;
  }
  if (head.header("Transfer-Encoding")) head.length.reset();
  if constexpr (is_request) {
    head.method = std::string(message.method_string());
    head.target = std::string(message.target());
  } else {
    head.status = static_cast<int>(message.result_int());
  }
  return head;
}

}  // namespace

std::optional<std::string> Head::header(std::string_view name) const {
  for (const auto& [own_name, value] : headers) {
    if (beast::iequals(own_name, {name.data(), name.size()})) return value;
  }
  return std::nullopt;
}

std::optional<Head> parse_request_head(std::string_view text) {
  return parse_head<true>(text);
}

std::optional<Head> parse_response_head(std::string_view text) {
  return parse_head<false>(text);
}

std::string status_text(int status) {
  return std::to_string(status) + " " +
         std::string(beast::http::obsolete_reason(beast::http::int_to_status(status)));
}

std::int64_t size_of(const Body& body) {
  std::int64_t size = 0;
  for (const auto& piece : body) size += std::ssize(piece);
  return size;
}

std::string head_text(const std::string& start_line, const Headers& headers) {
  std::string text = start_line + "\r\n";
  for (const auto& [name, value] : headers) {
    if (std::ranges::any_of(value, [](unsigned char letter) { return letter < ' '; })) {
      throw Error(ErrorKind::bad_option, "the " + name + " header holds a control character");
    }
    text.append(name).append(": ").append(value).append("\r\n");
  }
  return text + "\r\n";
}

}  // namespace gapless::http

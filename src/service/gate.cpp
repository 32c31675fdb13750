#include "service/gate.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "table/text.hpp"

namespace gapless::service {
namespace {

/// Without the port, and an IPv6 address without its brackets.
std::string_view host_in(std::string_view authority) {
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  return authority.substr(0, authority.find(':'));
}

crypto::Block digest_of(std::string_view token) {
  return crypto::digest({crypto::bytes_of(token)});
}

}  // namespace

void check_exposure(const ServerOptions& options) {
  require_option(options.port >= 0 && options.port <= 65535, "--port must lie between 0 and 65535");
  require_option(options.certificate.empty() == options.certificate_key.empty(),
                 "--cert and --cert-key go together");
  const bool is_guarded = !options.tokens.empty() && !options.certificate.empty();
  require_option(is_guarded || http::is_loopback(options.host),
                 "--host " + options.host +
                     " is not a loopback address, so it needs a token and TLS: give --token-file, "
                     "--cert and --cert-key");
}

Gate::Gate(const std::vector<std::string>& tokens) {
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  for (const std::string& token : tokens) {
    require_option(!token.empty() && token.size() <= 1024 && std::ranges::all_of(token, is_plain),
                   "a token is up to 1024 ASCII characters without a space; make one with "
                   "`openssl rand -hex 32`");
    digests_.push_back(digest_of(token));
  }
}

void Gate::check_origin(const http::Incoming& request) const {
  if (!digests_.empty()) return;
  const std::string authority = request.header("Host").value_or("localhost");
  if (request.header("Origin") || !http::is_loopback(host_in(authority))) {
    throw http::Refusal(
        403, "a server without a token answers no web page, and only to a loopback Host");
  }
}

void Gate::check_token(const http::Incoming& request) const {
  if (digests_.empty()) return;
  constexpr std::string_view scheme = "bearer ";
  const std::string given = request.header("Authorization").value_or("");
  if (!lower_case(given).starts_with(scheme)) {
    throw http::Refusal(401, "this server needs a token; give --token-file");
  }
  const crypto::Block digest = digest_of(trim(std::string_view(given).substr(scheme.size())));
  const auto matches = [&](const crypto::Block& own) { return crypto::are_equal(own, digest); };
  if (std::ranges::count_if(digests_, matches) == 0) {
    throw http::Refusal(401, "the token is not one of this server's");
  }
}

}  // namespace gapless::service

#include "remote_options.hpp"

#include <fstream>

#include "gapless/error.hpp"

namespace gapless::cli {

Option RemoteOptions::declare(Parser& parser, const std::string& server_help) {
  Section options(parser, "Server");
  const Option server = options.word("--server", "URL", remote_.url, server_help);
  options.word("--token-file", "FILE", token_file_, "Holds the server's token").needs(server);
  options
      .word("--ca-cert", "FILE", remote_.trusted_certificates,
            "Certificates to trust (default: the system's)")
      .needs(server);
  options
      .text("--patience", "SPAN", "How long to wait for a silent or busy server (default: 30s)",
            [this](const std::string& value) {
              remote_.patience_seconds = parse_span("--patience", value).amount;
              if (remote_.patience_seconds == 0)
                reject_value("--patience", value, "a length above 0");
            })
      .needs(server);
  return server;
}

Remote RemoteOptions::remote() const {
  Remote remote = remote_;
  if (!token_file_.empty()) remote.token = read_tokens(token_file_).front();
  return remote;
}

std::vector<std::string> read_tokens(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw Error(ErrorKind::bad_option, path + ": cannot be read; name a file of tokens");
  constexpr std::string_view blanks = " \t\r";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::vector<std::string> tokens;
  for (std::string text; std::getline(file, text);) {
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    text.erase(0, text.find_first_not_of(blanks));
    text.erase(text.find_last_not_of(blanks) + 1);
    if (!text.empty() && !text.starts_with('#')) tokens.push_back(text);
  }
  if (tokens.empty()) {
    throw Error(ErrorKind::bad_option,
                path + ": holds no token; make one with `openssl rand -hex 32`");
  }
  return tokens;
}

}  // namespace gapless::cli

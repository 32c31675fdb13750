#pragma once

#include <string>
#include <vector>

#include "gapless/remote.hpp"
#include "section.hpp"

namespace gapless::cli {

/// How a command reaches a server.
class RemoteOptions {
 public:
  /// Returns --server, which the others need.
  Option declare(Parser& parser, const std::string& server_help);

  [[nodiscard]] bool is_given() const { return !remote_.url.empty(); }
  [[nodiscard]] std::vector<std::string> inputs() const {
    return {token_file_, remote_.trusted_certificates};
  }
  /// Reads the token.
  [[nodiscard]] Remote remote() const;

 private:
  Remote remote_;
  std::string token_file_;
};

/// One token on each line that is neither blank nor a comment. Throws if there is none.
std::vector<std::string> read_tokens(const std::string& path);

}  // namespace gapless::cli

#pragma once

#include <string>

namespace gapless {

/// How to reach a `gapless serve`.
struct Remote {
  /// Such as "https://host:8750". Plain "http://" is taken for loopback addresses only.
  std::string url;
  std::string token;
  /// A PEM file of the certificates to trust, in place of the system's.
  std::string trusted_certificates;
  double patience_seconds = 30;  ///< How long a silent, busy or absent server is waited for.
};

}  // namespace gapless

// TLS 1.2 and later, by OpenSSL.
#pragma once

#include <openssl/ssl.h>

#include <memory>
#include <string>

namespace gapless::http {

using TlsSession = std::unique_ptr<SSL, decltype(&SSL_free)>;

class TlsSettings {
 public:
  /// From PEM files. Throws if they cannot be read or do not belong together.
  static TlsSettings for_server(const std::string& certificate, const std::string& key);
  /// Trusts the certificates in a PEM file, or the system's if the path is empty.
  static TlsSettings for_client(const std::string& trusted);

  [[nodiscard]] TlsSession accept(int socket) const;
  /// The handshake fails unless the server's certificate is trusted, and made out to `host`.
  [[nodiscard]] TlsSession connect(int socket, const std::string& host) const;

 private:
  explicit TlsSettings(const SSL_METHOD* method);
  [[nodiscard]] TlsSession open(int socket) const;

  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context_;
};

}  // namespace gapless::http

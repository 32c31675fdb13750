#include "http/tls.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include "crypto/bytes.hpp"
#include "gapless/error.hpp"

namespace gapless::http {
namespace {

using crypto::require_success;

void require_file(bool is_usable, const std::string& path, const std::string& purpose) {
  if (is_usable) return;
  throw Error(ErrorKind::bad_option,
              path + ": " + crypto::take_failure_reason() + "; name a PEM file with " + purpose);
}

int send_without_signal(BIO* sink, const char* bytes, int count) {
  const auto socket = static_cast<int>(BIO_get_fd(sink, nullptr));
  const auto sent = static_cast<int>(::send(socket, bytes, count, MSG_NOSIGNAL));
  BIO_clear_retry_flags(sink);
  if (BIO_sock_should_retry(sent) != 0) BIO_set_retry_write(sink);
  return sent;
}

/// OpenSSL's own sockets raise SIGPIPE, which would end a program that links this library.
const BIO_METHOD* quiet_socket() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_TYPE_SOCKET, "quiet socket");
    require_success(made != nullptr, "starting TLS");
    BIO_meth_set_create(made, BIO_meth_get_create(BIO_s_socket()));
    BIO_meth_set_destroy(made, BIO_meth_get_destroy(BIO_s_socket()));
    BIO_meth_set_ctrl(made, BIO_meth_get_ctrl(BIO_s_socket()));
    BIO_meth_set_read(made, BIO_meth_get_read(BIO_s_socket()));
    BIO_meth_set_write(made, send_without_signal);
    return made;
  }();
  return method;
}

}  // namespace

TlsSettings::TlsSettings(const SSL_METHOD* method) : context_(SSL_CTX_new(method), SSL_CTX_free) {
  require_success(context_ && SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION) == 1,
                  "starting TLS");
  // Every body has a stated length, so a cut is noticed without the closing alert.
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
}

TlsSettings TlsSettings::for_server(const std::string& certificate, const std::string& key) {
  TlsSettings settings(TLS_server_method());
  SSL_CTX* context = settings.context_.get();
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  // Else a key with a pass phrase would have it asked for on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  require_file(SSL_CTX_use_certificate_chain_file(context, certificate.c_str()) == 1, certificate,
               "the server's certificate");
  require_file(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) == 1 &&
                   SSL_CTX_check_private_key(context) == 1,
               key, "that certificate's key, without a pass phrase");
  return settings;
}

TlsSettings TlsSettings::for_client(const std::string& trusted) {
  TlsSettings settings(TLS_client_method());
  SSL_CTX* context = settings.context_.get();
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (trusted.empty()) {
    require_success(SSL_CTX_set_default_verify_paths(context) == 1,
                    "finding the system's certificates");
  } else {
    require_file(SSL_CTX_load_verify_file(context, trusted.c_str()) == 1, trusted,
                 "the certificates to trust");
    // So that the server's own certificate may be named, whoever signed it.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  }
  return settings;
}

TlsSession TlsSettings::open(int socket) const {
  TlsSession session(SSL_new(context_.get()), SSL_free);
  BIO* channel = session ? BIO_new(quiet_socket()) : nullptr;
  require_success(channel != nullptr, "starting TLS");
  BIO_set_fd(channel, socket, BIO_NOCLOSE);
  SSL_set_bio(session.get(), channel, channel);
  return session;
}

TlsSession TlsSettings::accept(int socket) const {
  TlsSession session = open(socket);
  SSL_set_accept_state(session.get());
  return session;
}

TlsSession TlsSettings::connect(int socket, const std::string& host) const {
  TlsSession session = open(socket);
  SSL_set_connect_state(session.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session.get()), host.c_str()) != 1) {
    ERR_clear_error();
    SSL_set_hostflags(session.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    require_success(SSL_set1_host(session.get(), host.c_str()) == 1 &&
                        SSL_set_tlsext_host_name(session.get(), host.c_str()) == 1,
                    "naming the server");
  }
  return session;
}

}  // namespace gapless::http

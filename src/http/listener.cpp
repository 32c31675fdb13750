#include "http/listener.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <list>
#include <thread>

#include "http/conversation.hpp"
#include "http/url.hpp"

namespace gapless::http {
namespace {

// Even a refusal needs a thread, for the handshake. Connections beyond these are only closed.
constexpr int most_surplus = 32;
constexpr double surplus_seconds = 1;

void refuse_surplus(Exchange& /*exchange*/) {
  throw Refusal(503, "the server has too many connections; try again later");
}

std::optional<TlsSettings> tls_of(const ListenOptions& options) {
  if (options.certificate.empty() && options.certificate_key.empty()) return std::nullopt;
  return TlsSettings::for_server(options.certificate, options.certificate_key);
}

}  // namespace

struct Listener::State {
  struct Visit {
    std::atomic<bool> is_over = false;
    std::jthread thread;
  };

  ListenOptions options;
  Handler handler;
  Observer observer;
  std::optional<TlsSettings> tls = tls_of(options);
  Descriptor socket = listen_on(options.host, options.port);
  std::atomic<bool> is_stopping = false;
  std::atomic<int> admitted = 0;
  std::atomic<int> surplus = 0;
  std::jthread acceptor;

  void converse(Descriptor peer, bool is_admitted) const {
    const double seconds = is_admitted ? options.idle_seconds : surplus_seconds;
    const Handler own_handler = is_admitted ? Handler(std::cref(handler)) : refuse_surplus;
    Connection connection(std::move(peer), seconds, [this] {
      if (is_stopping) throw Broken("the server is stopping");
    });
    if (tls) connection.secure(tls->accept(connection.socket()));
    Conversation{connection, seconds, own_handler, observer, [this] { return is_stopping.load(); },
                 is_admitted}
        .hold();
  }

  void visit(Descriptor peer, Visit& own) {
    const bool is_admitted = admitted < options.max_connections;
    std::atomic<int>& count = is_admitted ? admitted : surplus;
    const auto end = [&count, &own] {
      --count;
      own.is_over = true;
    };
    ++count;
    try {
      own.thread = std::jthread([this, is_admitted, end, peer = std::move(peer)]() mutable {
        try {
          converse(std::move(peer), is_admitted);
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell.
        }
        end();
      });
    } catch (const std::system_error&) {
      end();
    }
  }

  void accept_until_stopped() {
    std::list<Visit> visits;
    while (!is_stopping) {
      visits.remove_if([](const Visit& old) { return old.is_over.load(); });
      if (!wait_for(socket.number(), POLLIN, after(0.1), [] {})) continue;
      Descriptor peer(::accept4(socket.number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (!peer.is_open()) {
        // Such as when descriptors run out; the socket then stays ready.
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      } else if (admitted < options.max_connections || surplus < most_surplus) {
        visit(std::move(peer), visits.emplace_back());
      }
    }
  }
};

Listener::Listener(const ListenOptions& options, Handler handler, Observer observer)
    : state_(new State{options, std::move(handler), std::move(observer)}) {
  state_->acceptor = std::jthread([state = state_.get()] { state->accept_until_stopped(); });
}

Listener::~Listener() {
  state_->is_stopping = true;
  state_->acceptor.join();
}

std::string Listener::url() const {
  return Url{state_->tls.has_value(), state_->options.host, port_of(state_->socket)}.text();
}

int Listener::open_connections() const {
  return state_->admitted;
}

}  // namespace gapless::http

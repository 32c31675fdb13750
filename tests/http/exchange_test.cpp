#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "echo.hpp"
#include "http/client.hpp"

namespace gapless::http {
namespace {

void wait_while_wanted(Exchange& exchange) {
  while (exchange.is_wanted()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

template <class Work>
int refused_status(const Work& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    return refusal.status();
  }
  return 0;
}

TEST(Exchange, BodiesOfAnySizeComeBackOnOneConnection) {
  const Listener listener({.max_connections = 1}, echo);
  Client client({}, {listener.url()});
  for (const std::size_t size : {0, 1, 65'536, 65'537, 5'000'000}) {
    std::string sent(size, '\0');
    crypto::fill_randomly(std::as_writable_bytes(std::span(sent)));
    const crypto::Bytes bytes = crypto::bytes_of(sent);
    std::string received;
    client.send_once({"PUT", "/", {}, {bytes.first(size / 3), bytes.subspan(size / 3)}},
                     [&](int, Incoming& response) { received = response.text(size); });
    EXPECT_TRUE(received == sent) << size;
  }
}

TEST(Exchange, TheHandlerSeesPathQueryAndToken) {
  const Listener listener({}, [](Exchange& exchange) {
    exchange.reply_json(200, std::string(exchange.path()) + " " +
                                 exchange.parameter("b").value_or("") + " " +
                                 exchange.header("authorization").value_or(""));
  });
  Client client({}, {.url = listener.url() + "/under/", .token = "sesame"});
  EXPECT_EQ(client.send({.target = "/v1/x?a=1&b=%41+b"}), "/under/v1/x A b Bearer sesame");
}

TEST(Exchange, ATokenCannotAddHeaders) {
  const Listener listener({}, echo);
  Client client({}, {.url = listener.url(), .token = "a\r\nOther: b"});
  EXPECT_THROW(client.send({.target = "/"}), Error);
}

TEST(Exchange, ALargeBodyIsRefusedOnItsHead) {
  const Listener listener({}, echo);
  Client client({}, {listener.url()});
  const std::string body(9 << 20, 'x');
  EXPECT_EQ(refused_status([&] { client.send({"PUT", "/", {}, {crypto::bytes_of(body)}}); }), 413);
  EXPECT_EQ(client.send({"PUT", "/", {}, {crypto::bytes_of("next")}}), "next");
}

TEST(Exchange, FailuresOfTheHandlerBecomeStatuses) {
  const Listener listener({}, [](Exchange& exchange) {
    if (exchange.path() == "/input") throw Error(ErrorKind::bad_input, "a \"quoted\" \xFF cause");
    throw std::logic_error("a secret");
  });
  Client client({}, {listener.url()});
  EXPECT_EQ(refused_status([&] { client.send({.target = "/input"}); }), 400);
  try {
    client.send({.target = "/other"});
    FAIL();
  } catch (const Refusal& refusal) {
    EXPECT_EQ(refusal.status(), 500);
    EXPECT_EQ(refusal.what(), listener.url() + ": the server failed");
  }
}

TEST(Exchange, CutsAndTemporaryRefusalsAreTriedAgain) {
  std::atomic<int> calls = 0;
  const Listener listener({}, [&](Exchange& exchange) {
    const int call = ++calls;
    if (call == 1) throw Refusal(429, "busy");
    if (call == 2) throw Broken("cut");
    if (call == 4) throw Refusal(404, "absent");
    echo(exchange);
  });
  Client client({}, {listener.url()});
  EXPECT_EQ(client.send({"PUT", "/", {}, {crypto::bytes_of("again")}}), "again");
  EXPECT_EQ(refused_status([&] { client.send({.target = "/"}); }), 404);
  EXPECT_EQ(calls, 4);
}

TEST(Exchange, PatienceRunsOut) {
  const Listener busy({}, [](Exchange&) { throw Refusal(503, "busy"); });
  EXPECT_THROW(Client({}, {.url = busy.url(), .patience_seconds = 0.2}).send({.target = "/"}),
               Error);
  const Listener silent({}, wait_while_wanted);
  EXPECT_THROW(Client({}, {.url = silent.url(), .patience_seconds = 0.2}).send({.target = "/"}),
               Broken);
}

TEST(Exchange, AWaitEndsWhenTheContextSaysStop) {
  std::atomic<bool> has_arrived = false;
  const Listener listener({}, [&](Exchange& exchange) {
    has_arrived = true;
    wait_while_wanted(exchange);
  });
  try {
    Client({.should_stop = [&] { return has_arrived.load(); }}, {listener.url()})
        .send({.target = "/"});
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::interrupted);
  }
}

TEST(Exchange, SurplusConnectionsAreRefusedUntilThereIsRoom) {
  const Listener listener({.max_connections = 1}, echo);
  auto first = std::make_unique<Client>(Context{}, Remote{listener.url()});
  first->send({.target = "/"});
  Client second({}, {listener.url()});
  EXPECT_EQ(refused_status([&] { second.send_once({.target = "/"}, [](int, Incoming&) {}); }), 503);
  first.reset();
  EXPECT_EQ(second.send({"PUT", "/", {}, {crypto::bytes_of("room")}}), "room");
}

}  // namespace
}  // namespace gapless::http

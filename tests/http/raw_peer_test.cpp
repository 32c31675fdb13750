// What the listener makes of bytes that no client of ours would send.
#include <gtest/gtest.h>

#include "echo.hpp"
#include "http/connection.hpp"
#include "http/url.hpp"

namespace gapless::http {
namespace {

class RawPeer : public testing::Test {
 protected:
  Connection connect() {
    const Url url = parse_url(listener_.url());
    return {connect_to(url.host, url.port, after(30), [] {}), 30, [] {}};
  }

  static Head answer_on(Connection& connection) {
    return parse_response_head(connection.read_head(after(30))).value_or(Head{});
  }

  int status_for(const std::string& request) {
    Connection connection = connect();
    connection.write(request, {});
    return answer_on(connection).status;
  }

 private:
  Listener listener_{{.idle_seconds = 1}, echo};
};

TEST_F(RawPeer, MalformedHeadsAreRefused) {
  const std::string put = "PUT / HTTP/1.1\r\n";
  EXPECT_EQ(status_for("hello\r\n\r\n"), 400);
  EXPECT_EQ(status_for("\x16\x03\x01"), 400);
  EXPECT_EQ(status_for("GET /?a=%4 HTTP/1.1\r\n\r\n"), 400);
  EXPECT_EQ(status_for(put + "Content-Length: -1\r\n\r\n"), 400);
  EXPECT_EQ(status_for(put + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab"), 400);
  EXPECT_EQ(status_for(put + "Content-Length: 18446744073709551615\r\n\r\n"), 400);
  EXPECT_EQ(status_for(put + "Content-Length: 1000000000000\r\n\r\n"), 413);
  EXPECT_EQ(status_for(put + "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"), 411);
  EXPECT_EQ(status_for(put + "Long: " + std::string(20'000, 'x') + "\r\n\r\n"), 431);
}

TEST_F(RawPeer, UnfinishedRequestsTimeOut) {
  EXPECT_EQ(status_for("GET / HTTP/1.1\r\nHost"), 408);
  EXPECT_EQ(status_for("PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\nabc"), 408);
}

TEST_F(RawPeer, AnIdleConnectionIsClosed) {
  Connection connection = connect();
  EXPECT_THROW(connection.has_input(after(30)), Broken);
}

TEST_F(RawPeer, ARefusalReachesAClientThatSendsItsWholeBodyFirst) {
  std::string request = "PUT / HTTP/1.1\r\nContent-Length: 9000000\r\n\r\n";
  request.append(9'000'000, 'x');
  EXPECT_EQ(status_for(request), 413);
}

TEST_F(RawPeer, RequestsMayFollowEachOtherAtOnce) {
  Connection connection = connect();
  connection.write(
      "PUT / HTTP/1.1\r\nContent-Length: 2\r\n\r\nabPUT / HTTP/1.1\r\nContent-Length: 1\r\n\r\nc",
      {});
  for (const char* expected : {"ab", "c"}) {
    EXPECT_EQ(Received<Incoming>(connection, answer_on(connection)).text(9), expected);
  }
}

}  // namespace
}  // namespace gapless::http

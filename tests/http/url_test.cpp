#include "http/url.hpp"

#include <gtest/gtest.h>

namespace gapless::http {
namespace {

TEST(Url, IsSplitAndSpelledAgain) {
  EXPECT_EQ(parse_url("http://localhost:8750/").text(), "http://localhost:8750");
  EXPECT_EQ(parse_url("https://fill.invalid/a/b//").text(), "https://fill.invalid:443/a/b");
  EXPECT_EQ(parse_url("http://[::1]:1").host, "::1");
  EXPECT_EQ(parse_url("http://[::1]").authority(), "[::1]:80");
}

TEST(Url, MalformedOnesAreRefused) {
  for (const char* text : {"", "localhost:8750", "ftp://localhost", "http://", "http://localhost:",
                           "http://localhost:0", "http://localhost:65536", "http://localhost:8x",
                           "http://[::1", "http://[::1]8", "http://me:word@localhost",
                           "http://localhost/a b", "http://localhost?a"}) {
    EXPECT_THROW(parse_url(text), Error) << text;
  }
}

TEST(Url, PlainTextStaysOnThisMachine) {
  EXPECT_THROW(parse_url("http://fill.invalid"), Error);
  for (const char* host : {"127.0.0.1", "127.9.9.9", "::1", "LocalHost"})
    EXPECT_TRUE(is_loopback(host)) << host;
  for (const char* host : {"", "0.0.0.0", "::", "127.0.0.1.invalid", "localhost.invalid"}) {
    EXPECT_FALSE(is_loopback(host)) << host;
  }
}

TEST(Url, QueriesAreDecoded) {
  EXPECT_EQ(parse_query("a=1&&b&c=x%3Dy+z"), (Headers{{"a", "1"}, {"b", ""}, {"c", "x=y z"}}));
  EXPECT_THROW(parse_query("a=%zz"), Refusal);
}

}  // namespace
}  // namespace gapless::http

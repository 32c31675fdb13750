gapless_test(http
  SOURCES exchange_test.cpp raw_peer_test.cpp secrets_test.cpp url_test.cpp
  USES gapless_http)

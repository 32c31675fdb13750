gapless_layer(http
  SOURCES
    client.cpp connection.cpp conversation.cpp error_body.cpp head.cpp listener.cpp message.cpp
    sockets.cpp tls.cpp url.cpp
  USES gapless_crypto
  PRIVATE Boost::headers OpenSSL::SSL fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

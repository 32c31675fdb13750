gapless_layer(crypto
  SOURCES bytes.cpp keys.cpp secret_file.cpp
  USES gapless_core
  PRIVATE OpenSSL::Crypto)

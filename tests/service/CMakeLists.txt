gapless_test(service SOURCES rules_test.cpp USES gapless_service ZLIB::ZLIB)

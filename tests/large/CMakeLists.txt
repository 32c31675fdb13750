gapless_test(large SOURCES in_place_test.cpp table_in_memory_test.cpp USES gapless_backends gapless_large)

gapless_test(large SOURCES table_in_memory_test.cpp USES gapless_large)

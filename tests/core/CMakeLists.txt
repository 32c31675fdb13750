gapless_test(core SOURCES core_test.cpp USES gapless_core)

gapless_test(loading
  SOURCES back_ends_test.cpp link_loads_test.cpp
  USES gapless_loading)

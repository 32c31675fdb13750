gapless_test(lowrank
  SOURCES completion_test.cpp shards_and_ranks_test.cpp
  USES gapless_backends gapless_lowrank Threads::Threads)

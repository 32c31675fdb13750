gapless_layer(generate
  SOURCES generate.cpp low_rank.cpp network.cpp ratings.cpp traffic.cpp
  USES gapless_core
  PRIVATE gapless_lowrank gapless_scale gapless_table)

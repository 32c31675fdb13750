gapless_layer(scale
  SOURCES free_memory.cpp room.cpp
  USES gapless_backends gapless_lowrank)

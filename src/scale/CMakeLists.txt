gapless_layer(scale
  SOURCES
    budget.cpp checkpoint.cpp checkpoint_file.cpp fit_source.cpp footprint.cpp free_memory.cpp plan.cpp
    room.cpp shares.cpp source_run.cpp
  USES gapless_backends gapless_lowrank
  PRIVATE ZLIB::ZLIB)

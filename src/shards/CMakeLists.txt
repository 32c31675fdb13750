gapless_layer(shards SOURCES shards.cpp spool.cpp USES gapless_kernels)

gapless_layer(shards SOURCES shards.cpp USES gapless_kernels)

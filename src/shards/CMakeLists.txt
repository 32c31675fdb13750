gapless_layer(shards SOURCES shards.cpp spool.cpp stored_lines.cpp USES gapless_kernels)

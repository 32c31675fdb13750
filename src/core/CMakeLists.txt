gapless_layer(core SOURCES cells.cpp parallel.cpp PRIVATE Threads::Threads)

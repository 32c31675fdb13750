gapless_layer(core SOURCES cells.cpp parallel.cpp PRIVATE OpenMP::OpenMP_CXX)

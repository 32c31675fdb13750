gapless_layer(core
  SOURCES cells.cpp counts.cpp modules.cpp parallel.cpp
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_property(SOURCE modules.cpp PROPERTY COMPILE_DEFINITIONS GAPLESS_VERSION="${PROJECT_VERSION}")

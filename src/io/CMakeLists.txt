gapless_layer(io
  SOURCES input.cpp output.cpp
  USES gapless_table
  PRIVATE fmt::fmt ZLIB::ZLIB)
target_compile_definitions(gapless_io PRIVATE ZLIB_CONST)

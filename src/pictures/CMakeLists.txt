gapless_layer(pictures
  SOURCES
    byte_stream.cpp convert.cpp decoded.cpp frame_folder.cpp frame_source.cpp image_file.cpp
    jpeg.cpp netpbm.cpp png.cpp staged_folders.cpp y4m.cpp
  USES gapless_io gapless_kernels
  PRIVATE fmt::fmt JPEG::JPEG PNG::PNG ZLIB::ZLIB)

gapless_layer(store
  SOURCES als_entries.cpp archive.cpp load_model.cpp save_model.cpp
  USES gapless_complete gapless_io
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

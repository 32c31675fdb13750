gapless_layer(store
  SOURCES
    als_entries.cpp archive.cpp interval_entries.cpp load_model.cpp save_model.cpp
    temporal_entries.cpp
  USES gapless_complete gapless_io
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

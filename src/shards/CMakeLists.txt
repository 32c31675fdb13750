gapless_layer(shards
  SOURCES
    depot.cpp load_shards.cpp packed_rows.cpp pages.cpp shards.cpp spool.cpp stored_lines.cpp
    streamed_tour.cpp
  USES gapless_comm)

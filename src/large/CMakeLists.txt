gapless_layer(large
  SOURCES
    cap_advice.cpp device_cells.cpp device_passes.cpp factor_fills.cpp facts.cpp fill_file.cpp
    fill_in_place.cpp fill_table.cpp fit_factors.cpp journal.cpp large_job.cpp low_rank_fill.cpp
    parting.cpp probe.cpp sample.cpp scaled_rows.cpp tile_edges.cpp tile_fill.cpp tile_fills.cpp
    tile_grid.cpp tile_notes.cpp tile_plan.cpp tiled_fill.cpp
  USES gapless_complete
  PRIVATE gapless_io gapless_scale gapless_store fmt::fmt ZLIB::ZLIB)

gapless_layer(table
  SOURCES
    cell_order.cpp cell_store.cpp counter_rates.cpp counter_rises.cpp date_order.cpp gap_totals.cpp
    grouped_numbers.cpp jitter.cpp label_index.cpp numbers.cpp observations.cpp repeated_hours.cpp
    reshape.cpp time_buckets.cpp time_grid.cpp time_guess.cpp time_notation.cpp time_reader.cpp
    time_zone.cpp time_zone_rule.cpp timestamp.cpp timestamp_format.cpp
  USES gapless_core
  PRIVATE fmt::fmt)

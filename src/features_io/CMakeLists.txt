gapless_layer(features_io
  SOURCES
    tns.cpp tns_entries.cpp tns_header.cpp
  USES gapless_io
  PRIVATE gapless_network_io gapless_pictures gapless_report fmt::fmt)

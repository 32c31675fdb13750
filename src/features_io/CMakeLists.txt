gapless_layer(features_io
  SOURCES
  USES gapless_io
  PRIVATE gapless_network_io gapless_pictures gapless_report fmt::fmt)

gapless_layer(report SOURCES words.cpp USES gapless_io PRIVATE fmt::fmt)

gapless_layer(mapping_io
  SOURCES map_files.cpp map_page.cpp rule_file.cpp value_files.cpp
  USES gapless_mapping gapless_report
  PRIVATE fmt::fmt)

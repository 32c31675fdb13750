gapless_test(mapping SOURCES mapping_test.cpp walks_test.cpp USES gapless_mapping)

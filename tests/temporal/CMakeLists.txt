gapless_test(temporal SOURCES fit_test.cpp parts_test.cpp USES gapless_backends gapless_temporal)

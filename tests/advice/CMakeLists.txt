gapless_test(advice SOURCES products_test.cpp USES gapless_advice gapless_backends)

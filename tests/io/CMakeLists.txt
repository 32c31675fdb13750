gapless_test(io
  SOURCES arrays_test.cpp counters_test.cpp files_test.cpp long_csv_test.cpp wide_csv_test.cpp
    dialects_test.cpp random_dialects_test.cpp
  USES gapless_io)
target_compile_definitions(test_io PRIVATE PUBLIC_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

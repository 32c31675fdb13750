include(GoogleTest)

foreach(suite core kernels lowrank classic scale hashed mapping matrix_features loading graph_features temporal robust pursuit complete io large report
              advice http privacy federation service video tensor_features features_io)
  add_subdirectory(${suite})
  get_property(targets DIRECTORY ${suite} PROPERTY BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX ^test_)
  list(APPEND test_programs ${targets})
endforeach()
gapless_precompile(tests PROGRAM TARGETS ${test_programs} OPTIONS -O1 HEADERS <gtest/gtest.h>
  USES GTest::gtest)
if(has_fuzzer)
  add_subdirectory(fuzz)
endif()

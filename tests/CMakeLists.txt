include(GoogleTest)

foreach(suite core kernels lowrank classic scale hashed mapping matrix_features loading graph_features temporal robust pursuit complete io large report
              advice http privacy federation service video tensor_features features_io)
  add_subdirectory(${suite})
endforeach()
if(has_fuzzer)
  add_subdirectory(fuzz)
endif()

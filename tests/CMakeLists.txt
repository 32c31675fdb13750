find_package(GTest REQUIRED)
include(GoogleTest)

foreach(suite core kernels lowrank scale hashed temporal complete io report)
  add_subdirectory(${suite})
endforeach()

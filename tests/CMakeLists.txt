find_package(GTest REQUIRED)
include(GoogleTest)

foreach(suite core kernels lowrank complete io)
  add_subdirectory(${suite})
endforeach()

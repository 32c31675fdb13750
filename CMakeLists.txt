cmake_minimum_required(VERSION 3.25)
project(gapless VERSION 0.1.0 LANGUAGES CXX)

option(GAPLESS_CUDA "Build the CUDA back end where nvcc is found" ON)
option(GAPLESS_MPI "Build the MPI module where Open MPI is found" ON)
option(GAPLESS_TESTS "Build the tests" OFF)
option(GAPLESS_BENCH "Build the benchmarks" ON)
option(GAPLESS_WERROR "Treat compiler warnings as errors" OFF)
option(GAPLESS_SANITIZE "Check memory and undefined behaviour at run time" OFF)
option(GAPLESS_UNITY "Compile each layer as one file: faster from scratch, slower after an edit" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ${GAPLESS_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Programs look for the CUDA back end and the MPI module beside themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)

include(cmake/cuda.cmake)
include(cmake/sanitizers.cmake)
include(cmake/targets.cmake)

foreach(layer core kernels comm shards backends lowrank scale parts hashed mapping matrix_features loading route
              temporal table classic survey robust pursuit complete io pictures network_io store large generate report
              separating anomalies graph_features mapping_io tensor_features advice features_io crypto http privacy federation meeting service video)
  add_subdirectory(src/${layer})
endforeach()

# The whole library, with only its public headers in view.
add_library(gapless_library INTERFACE)
add_library(gapless::gapless ALIAS gapless_library)
target_include_directories(gapless_library INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(gapless_library INTERFACE cxx_std_20)
foreach(layer advice anomalies backends complete features_io federation generate graph_features io large loading mapping mapping_io matrix_features meeting network_io privacy pursuit report robust route separating service store tensor_features video)
  target_link_libraries(gapless_library INTERFACE $<LINK_ONLY:gapless_${layer}>)
endforeach()

add_subdirectory(cli)

if(GAPLESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GAPLESS_BENCH)
  add_subdirectory(bench)
endif()

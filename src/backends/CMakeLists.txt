gapless_layer(backends
  SOURCES
    cuda_library.cpp open_device.cpp
    reference/arrays.cpp reference/hashed.cpp reference/reference.cpp
    cpu/arrays.cpp cpu/dense_shard.cpp cpu/estimates.cpp cpu/instructions.cpp cpu/low_rank.cpp
    cpu/hashed.cpp cpu/sgd.cpp cpu/sparse_shard.cpp
  USES gapless_kernels)
target_compile_options(gapless_backends PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math)

function(add_routines instructions)
  set(target gapless_routines_${instructions})
  add_library(${target} OBJECT
    cpu/hartley.cpp cpu/routines.cpp cpu/sample_routines.cpp cpu/sparse_routines.cpp)
  target_link_libraries(${target} PRIVATE gapless_settings)
  target_include_directories(${target} PRIVATE
    ${PROJECT_BINARY_DIR}/layers/backends ${PROJECT_BINARY_DIR}/layers/kernels)
  target_compile_definitions(${target} PRIVATE GAPLESS_INSTRUCTIONS=${instructions})
  target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast -fno-math-errno ${ARGN})
  target_sources(gapless_backends PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_routines(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_routines(avx2 -mavx2 -mfma)
  add_routines(avx512 -mavx512f -mavx512dq -mfma)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_subdirectory(cuda)
endif()

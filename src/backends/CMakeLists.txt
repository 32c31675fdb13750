# A large file would use up the compiler's allowance for inlining.
set(CMAKE_UNITY_BUILD OFF)

# Inner loops are compiled once for each instruction set, and all else once.
file(GLOB routines CONFIGURE_DEPENDS cpu/hartley.cpp cpu/*routines.cpp)
file(GLOB sources CONFIGURE_DEPENDS *.cpp reference/*.cpp cpu/*.cpp)
list(REMOVE_ITEM sources ${routines})

gapless_layer(backends SOURCES ${sources} USES gapless_kernels)
target_compile_options(gapless_backends PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math)
target_precompile_headers(gapless_backends PRIVATE ${standard_headers})

function(add_routines instructions)
  set(target gapless_routines_${instructions})
  add_library(${target} OBJECT ${routines})
  target_link_libraries(${target} PRIVATE gapless_settings)
  target_include_directories(${target} PRIVATE
    ${PROJECT_BINARY_DIR}/layers/backends ${PROJECT_BINARY_DIR}/layers/kernels
    ${PROJECT_BINARY_DIR}/layers/core)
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

# Machine code for Ampere and Hopper, and portable code that the driver compiles for later GPUs.
set(GAPLESS_CUDA_CODE
  "arch=compute_90a,code=sm_90a;arch=compute_80,code=[sm_80,compute_80]"
  CACHE STRING "The -gencode options of nvcc")

file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(gapless_cuda MODULE ${sources})
set_target_properties(gapless_cuda PROPERTIES
  CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED OFF
  CUDA_ARCHITECTURES OFF CUDA_VISIBILITY_PRESET hidden CUDA_RUNTIME_LIBRARY Static)
list(TRANSFORM GAPLESS_CUDA_CODE PREPEND "-gencode=" OUTPUT_VARIABLE gencode)
target_compile_options(gapless_cuda PRIVATE --expt-relaxed-constexpr -lineinfo ${gencode})
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # It does not know how to ask nvcc for C++20.
  target_compile_options(gapless_cuda PRIVATE -std=c++20)
endif()
target_compile_definitions(gapless_cuda PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
target_include_directories(gapless_cuda PRIVATE
  ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_BINARY_DIR}/layers/core
  ${PROJECT_BINARY_DIR}/layers/kernels
  ${PROJECT_BINARY_DIR}/layers/backends)

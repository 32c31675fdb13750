file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gapless_fuzz ${sources})
target_include_directories(gapless_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(gapless_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(gapless_fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=crc32_z)
target_link_libraries(gapless_fuzz PRIVATE
  gapless::gapless gapless_meeting gapless_pictures gapless_service gapless_store)

# The address and undefined-behaviour sanitizers, which end a program at their first report.
if(GAPLESS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-omit-frame-pointer>")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(has_fuzzer ON)
    # Checked loops cannot be vectorised, and libstdc++ 12 calls what it has itself deprecated.
    add_compile_options(-Wno-pass-failed -Wno-deprecated-declarations)
  endif()
endif()

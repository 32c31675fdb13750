# Writes OUTPUT, the C++ source that holds the lists of files STYLES and SCRIPTS as two strings.
function(append_string name files)
  string(APPEND source "const char* const gapless::report::${name} = R\"asset(\n")
  foreach(file IN LISTS files)
    file(READ ${file} text)
    string(APPEND source "${text}")
  endforeach()
  set(source "${source})asset\";\n" PARENT_SCOPE)
endfunction()

set(source "#include \"report/assets.hpp\"\n")
append_string(page_style "${STYLES}")
append_string(page_script "${SCRIPTS}")
file(WRITE ${OUTPUT} "${source}")

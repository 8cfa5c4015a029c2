# The names of errors and constants come from the installed OpenCL headers.
set(constants "")
foreach(header cl.h cl_gl.h cl_ext.h)
    file(STRINGS ${OpenCL_INCLUDE_DIR}/CL/${header} lines
         REGEX "^#define +CL_[A-Za-z0-9_]+ +(-[0-9]+|0x[0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f][0-9A-Fa-f]) *(/[*][^;]*)?$")
    foreach(line ${lines})
        string(REGEX REPLACE "^#define +([^ ]+) +([^ ]+).*$" "{\\2, \"\\1\"},\n" row "${line}")
        string(APPEND constants "${row}")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/constant_names.inc CONTENT "${constants}")

clscope_library(api)
set_target_properties(clscope_api PROPERTIES POSITION_INDEPENDENT_CODE ON) # The layer links it.
target_include_directories(clscope_api PRIVATE ${PROJECT_BINARY_DIR}/generated)

clscope_tests(instrument clscope_twin clscope_judges clscope_findings OpenCL::OpenCL)

# Any Clang will do. Debian's PoCL depends on one.
set(names clang)
foreach(version RANGE ${CLSCOPE_NEWEST_CLANG} 14 -1)
    list(APPEND names clang-${version})
endforeach()
find_program(CLANG_PROGRAM NAMES ${names})
target_compile_definitions(test_instrument PRIVATE CLANG_PROGRAM="${CLANG_PROGRAM}")

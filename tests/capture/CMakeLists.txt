add_library(other_layer MODULE other_layer/other_layer.c)
set_target_properties(other_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
clscope_uninstrumented(other_layer)

add_library(costly_gpu MODULE costly_gpu/layer.c)
set_target_properties(costly_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
clscope_uninstrumented(costly_gpu)

add_library(locked_library MODULE locked_library/locked_library.c)
target_link_libraries(locked_library PRIVATE OpenCL::OpenCL)
set_target_properties(locked_library PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
target_compile_options(locked_library PRIVATE -g0)
clscope_uninstrumented(locked_library)

clscope_tests(capture clscope_findings)
target_compile_definitions(test_capture PRIVATE SYSTEM_LOADER="${OpenCL_LIBRARY}")
add_dependencies(test_capture other_layer costly_gpu locked_library)

add_test(NAME capture.piglit COMMAND ${PROJECT_SOURCE_DIR}/tests/transparency/piglit $<TARGET_FILE:clscope> --quick)

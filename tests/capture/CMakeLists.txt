add_library(other_layer MODULE other_layer/other_layer.c)
set_target_properties(other_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
clscope_uninstrumented(other_layer)

clscope_tests(capture clscope_model)
target_compile_definitions(test_capture PRIVATE SYSTEM_LOADER="${OpenCL_LIBRARY}")
add_dependencies(test_capture other_layer)

add_test(NAME capture.piglit COMMAND ${PROJECT_SOURCE_DIR}/tests/transparency/piglit $<TARGET_FILE:clscope> --quick)

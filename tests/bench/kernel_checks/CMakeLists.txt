add_executable(bench_kernel_checks main.c)
target_link_libraries(bench_kernel_checks PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(bench_kernel_checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
clscope_uninstrumented(bench_kernel_checks)

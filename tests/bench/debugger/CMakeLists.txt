add_executable(bench_debugger main.cpp)
target_link_libraries(bench_debugger PRIVATE clscope_debug)
set_target_properties(bench_debugger PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

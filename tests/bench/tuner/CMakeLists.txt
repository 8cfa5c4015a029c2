add_executable(bench_search search.cpp)
target_link_libraries(bench_search PRIVATE clscope_lab_tuning)
set_target_properties(bench_search PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_executable(clscope-compiler main.cpp)
target_link_libraries(clscope-compiler PRIVATE clscope_instrument)
# It runs with no environment, so it must know by itself where a shared Clang lies.
set_target_properties(clscope-compiler PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clscope INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(clscope clscope-compiler)
install(TARGETS clscope-compiler DESTINATION lib/clscope)

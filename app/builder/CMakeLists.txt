add_executable(clscope-builder main.cpp)
target_link_libraries(clscope-builder PRIVATE clscope_twin ${CMAKE_DL_LIBS})
target_link_options(clscope-builder PRIVATE -static-libstdc++ -static-libgcc) # A driver may need later ones.
set_target_properties(clscope-builder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clscope)
add_dependencies(clscope clscope-builder)
install(TARGETS clscope-builder DESTINATION lib/clscope)

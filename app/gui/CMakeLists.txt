clscope_folder_sources(sources)
add_executable(clscope-gui ${sources})
target_link_libraries(clscope-gui PRIVATE clscope_ui_window)
clscope_use_widgets(clscope-gui)
add_dependencies(clscope-gui clscope)
add_dependencies(clscope-gui example_programs)

# Help > Manual reads the pages where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/clscope)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/clscope/docs SYMBOLIC)

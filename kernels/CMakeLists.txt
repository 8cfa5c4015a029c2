file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/clscope)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/clscope/kernels SYMBOLIC)
install(DIRECTORY ./ DESTINATION share/clscope/kernels
        PATTERN CMakeLists.txt EXCLUDE PATTERN make_data.py EXCLUDE)

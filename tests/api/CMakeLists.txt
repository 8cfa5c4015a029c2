add_executable(every_call stub_driver/every_call.cpp)
target_link_libraries(every_call PRIVATE clscope_api ${CMAKE_DL_LIBS})
set_target_properties(every_call PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
clscope_uninstrumented(every_call)
if(CLSCOPE_SANITIZERS MATCHES undefined)
    target_link_options(every_call PRIVATE -fsanitize=undefined) # For clscope_api.
endif()

clscope_tests(api clscope_model)
add_dependencies(test_api every_call)

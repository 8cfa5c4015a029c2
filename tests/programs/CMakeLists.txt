# Each C or C++ file here or in a folder below is a program for the tests to trace.
# They are built as users build theirs, with absolute source paths in their debug information.
unset(CMAKE_CXX_COMPILER_LAUNCHER)
set(CMAKE_UNITY_BUILD OFF)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX /programs/mistakes/) # Their scorer builds those.
add_custom_target(test_programs)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(program_${name} ${source})
    set_target_properties(program_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(program_${name} PRIVATE -g -O0)
    target_link_libraries(program_${name} PRIVATE OpenCL::OpenCL Threads::Threads)
    clscope_uninstrumented(program_${name})
    add_dependencies(test_programs program_${name})
endforeach()
set_target_properties(program_own_loader PROPERTIES ENABLE_EXPORTS ON)
target_compile_options(program_storm PRIVATE -O2)
target_compile_options(program_inlined PRIVATE -O2 -gsplit-dwarf)

if(NOT CLSCOPE_SANITIZERS MATCHES thread)
    add_executable(hazards_with_asan capture/hazards.cpp)
    set_target_properties(hazards_with_asan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(hazards_with_asan PRIVATE -g -O0 -fsanitize=address)
    target_link_options(hazards_with_asan PRIVATE -fsanitize=address)
    target_link_libraries(hazards_with_asan PRIVATE OpenCL::OpenCL)
    add_dependencies(test_programs hazards_with_asan)
endif()

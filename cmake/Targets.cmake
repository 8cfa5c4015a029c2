# One folder is one target, made of the sources in it.
include_directories(${PROJECT_SOURCE_DIR})
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS) # Qt 6.4's moc cannot parse <concepts>, and has no need to.

function(clscope_folder_sources out)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# clscope_library(NAME DEPENDENCY...) makes the static library clscope_NAME.
function(clscope_library name)
    clscope_folder_sources(sources)
    add_library(clscope_${name} STATIC ${sources})
    target_link_libraries(clscope_${name} PUBLIC ${ARGN})
endfunction()

# For what the tests trace or load into traced programs: their deliberate mistakes are for clscope to find.
function(clscope_uninstrumented target)
    if(CLSCOPE_SANITIZERS MATCHES address)
        target_compile_options(${target} PRIVATE -fno-sanitize=all)
        target_link_options(${target} PRIVATE -fno-sanitize=all)
    endif()
endfunction()

# clscope_tests(NAME DEPENDENCY...) makes the program test_NAME, and a CTest test NAME.X of each X_test.cpp.
function(clscope_tests name)
    clscope_folder_sources(sources)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE clscope_test_support ${ARGN})
    # In a unity build GCC takes each file for a header, and objects to its private types.
    target_compile_options(test_${name} PRIVATE
        $<$<CONFIG:Release>:-O0> $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    set_target_properties(test_${name} PROPERTIES
        AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(test_${name} clscope test_programs)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        get_filename_component(stem ${source} NAME_WE)
        string(REGEX REPLACE "_test$" "" short ${stem})
        add_test(NAME ${name}.${short} COMMAND test_${name} ${short})
        set_tests_properties(${name}.${short} PROPERTIES TIMEOUT 900)
    endforeach()
endfunction()

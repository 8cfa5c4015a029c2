file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(clscope_layer MODULE ${sources})
target_link_libraries(clscope_layer PRIVATE clscope_api clscope_judges ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(clscope_layer PROPERTIES
    OUTPUT_NAME clscope-layer
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clscope
    CXX_VISIBILITY_PRESET hidden
    UNITY_BUILD_MODE GROUP)
foreach(source ${sources}) # Private names are unique only within a folder.
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# The layer is a guest. It brings its own C++ runtime, so that it loads beside any version of the program's,
# exports only its entry points, and is never unloaded under the callbacks that it registered.
target_link_options(clscope_layer PRIVATE -static-libstdc++ -static-libgcc
    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Lets a thread take the ring's next cache lines from the recorder before it writes to them.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(clscope_layer PRIVATE -mprfchw)
endif()

# AddressSanitizer can't be loaded into a program that was built without it.
if(CLSCOPE_SANITIZERS MATCHES address)
    target_compile_options(clscope_layer PRIVATE -fno-sanitize=address)
    target_link_options(clscope_layer PRIVATE -fno-sanitize=address)
    target_compile_options(clscope_api PRIVATE -fno-sanitize=address)
    target_compile_options(clscope_twin PRIVATE -fno-sanitize=address)
    target_compile_options(clscope_judges PRIVATE -fno-sanitize=address)
endif()

# Only the headers are used: the layer finds the JVM at run time.
find_package(JNI QUIET)
if(JAVA_INCLUDE_PATH)
    target_include_directories(clscope_layer SYSTEM PRIVATE ${JAVA_INCLUDE_PATH} ${JAVA_INCLUDE_PATH2})
else()
    message(WARNING "No JDK headers were found, so Java programs will get native stacks only.")
endif()

# The kernel of --contents is built into the layer as a string.
file(READ contents/measure.cl measure)
file(CONFIGURE OUTPUT measure.cl.inc CONTENT "R\"cl(@measure@)cl\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS contents/measure.cl)
target_include_directories(clscope_layer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

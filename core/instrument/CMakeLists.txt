clscope_library(instrument clscope_twin fmt::fmt)
target_link_libraries(clscope_instrument PRIVATE clscope_clang)

# Clang's headers take far longer to compile than this folder does, so they are read once.
set_target_properties(clscope_instrument PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The files are built into the program, which then works wherever it is put.
set(digests "")
file(GLOB runtimes CONFIGURE_DEPENDS *.cl)
foreach(runtime ${runtimes})
    file(SHA256 ${runtime} digest)
    string(APPEND digests ${digest})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime})
endforeach()
set_source_files_properties(embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
    "RUNTIME_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\";RUNTIME_DIGEST=\"${digests}\";CLANG_HEADERS=\"${CLANG_OPENCL_HEADERS}\"")

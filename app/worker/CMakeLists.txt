# A driver brings its own libraries, and fails to load beside other versions of them. So the only process that
# loads drivers links nothing but the OpenCL loader and the C library. fmt comes as a shared library only, so the
# few files that the worker takes from targets that link it are compiled once more.
clscope_folder_sources(sources)
set(shared base/installation.cpp base/units.cpp base/words.cpp devices/devices.cpp devices/json.cpp
           lab/worker/signature.cpp)
list(TRANSFORM shared PREPEND ${PROJECT_SOURCE_DIR}/core/)
add_executable(clscope-worker ${sources} ${shared})
target_compile_definitions(clscope-worker PRIVATE CLSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clscope-worker PRIVATE
    clscope_twin fmt::fmt-header-only nlohmann_json::nlohmann_json OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_link_options(clscope-worker PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(clscope-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clscope)
add_dependencies(clscope clscope-worker)
install(TARGETS clscope-worker DESTINATION lib/clscope)

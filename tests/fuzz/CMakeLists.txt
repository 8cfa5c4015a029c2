# libFuzzer targets for the parsers that clscope has of its own. Configure with the preset "fuzz".
if(NOT CLSCOPE_FUZZ)
    return()
endif()
add_custom_target(fuzzers)

# clscope_fuzzer(NAME DEPENDENCY...) makes fuzz_NAME from NAME.cpp.
function(clscope_fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

clscope_fuzzer(build_log clscope_api)
clscope_fuzzer(csv clscope_data)
clscope_fuzzer(experiment clscope_lab_experiment)
clscope_fuzzer(expression clscope_lab_experiment)
clscope_fuzzer(npy clscope_data)
clscope_fuzzer(struct_text clscope_data)
clscope_fuzzer(variables clscope_record)
clscope_fuzzer(session clscope_findings)
target_compile_definitions(fuzz_session PRIVATE SAMPLE_SESSION="${PROJECT_SOURCE_DIR}/tests/fuzz/sample.clscope")

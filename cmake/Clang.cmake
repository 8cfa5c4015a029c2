# Clang's libraries, 14 to 19, as the target clscope_clang. They are linked statically, so that
# clscope-compiler needs no LLVM where it runs. Set LLVM_CONFIG to choose a version.
set(candidates llvm-config)
foreach(version RANGE 14 19)
    list(APPEND candidates llvm-config-${version})
endforeach()

function(clscope_has_clang result program)
    execute_process(COMMAND ${program} --libdir OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT EXISTS ${folder}/libclangFrontend.a OR NOT EXISTS ${folder}/libLLVMSupport.a)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

find_program(LLVM_CONFIG NAMES ${candidates} VALIDATOR clscope_has_clang)
if(NOT LLVM_CONFIG)
    message(WARNING "Clang's development files (libclang-dev and llvm-dev) were not found, so "
                    "clscope-compiler is not built and --check-kernels will not work.")
    return()
endif()

function(clscope_ask_llvm out)
    execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${out} ${answer} PARENT_SCOPE)
endfunction()

clscope_ask_llvm(llvm_includes --includedir)
clscope_ask_llvm(llvm_folder --libdir)
clscope_ask_llvm(llvm_components --components)
list(FILTER llvm_components INCLUDE REGEX "^(frontend.*|option|profiledata|windowsdriver)$")
clscope_ask_llvm(llvm_libraries --link-static --libfiles ${llvm_components})

# Which of these exist depends on the version.
set(clang_libraries "")
foreach(name Frontend Driver Serialization Parse Sema APINotes Analysis Edit ASTMatchers AST Lex Basic Support)
    if(EXISTS ${llvm_folder}/libclang${name}.a)
        list(APPEND clang_libraries ${llvm_folder}/libclang${name}.a)
    endif()
endforeach()

file(GLOB header ${llvm_folder}/clang/*/include/opencl-c-base.h)
list(GET header 0 header)
get_filename_component(CLANG_OPENCL_HEADERS ${header} DIRECTORY)

find_package(ZLIB REQUIRED)
find_library(TINFO_LIBRARY NAMES libtinfo.a tinfo REQUIRED)
add_library(clscope_clang INTERFACE)
target_include_directories(clscope_clang SYSTEM INTERFACE ${llvm_includes})
target_link_libraries(clscope_clang INTERFACE
    ${clang_libraries} ${llvm_libraries} ZLIB::ZLIB PkgConfig::zstd ${TINFO_LIBRARY} Threads::Threads)
target_link_options(clscope_clang INTERFACE LINKER:--gc-sections LINKER:--as-needed)

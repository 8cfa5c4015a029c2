# Clang's libraries as the target clscope_clang. Set LLVM_CONFIG to choose an installation.
# Static libraries are preferred, because clscope-compiler then starts sooner and needs no LLVM where it runs.
set(oldest_clang 14)
set(CLSCOPE_NEWEST_CLANG 22 CACHE STRING "The newest Clang that clscope-compiler is tried with")
option(CLSCOPE_SHARED_CLANG "Link libclang-cpp.so even where Clang's static libraries exist" OFF)

function(clscope_ask_llvm out program)
    execute_process(COMMAND ${program} ${ARGN} OUTPUT_VARIABLE answer RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
        set(answer "")
    endif()
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${out} ${answer} PARENT_SCOPE)
endfunction()

# Sets clang_problem if the installation can't be used, and else clang_headers, clang_libraries,
# clang_is_shared and CLANG_OPENCL_HEADERS.
function(clscope_examine_clang program)
    clscope_ask_llvm(version ${program} --version)
    clscope_ask_llvm(clang_headers ${program} --includedir)
    clscope_ask_llvm(folder ${program} --libdir)
    string(REGEX MATCH "^[0-9]+" major "${version}")
    set(clang_problem "")
    if(major LESS oldest_clang OR major GREATER CLSCOPE_NEWEST_CLANG)
        string(CONCAT clang_problem "LLVM ${version} (${program}) is left out, because clscope works with "
               "${oldest_clang} to ${CLSCOPE_NEWEST_CLANG}. To try a newer one, set CLSCOPE_NEWEST_CLANG.")
        return(PROPAGATE clang_problem)
    endif()

    # Fedora keeps Clang's own headers in lib, and its libraries in lib64.
    file(GLOB opencl_header ${folder}/clang/${major}*/include/opencl-c-base.h
                            ${folder}/../lib/clang/${major}*/include/opencl-c-base.h)
    file(GLOB shared_clang ${folder}/libclang-cpp.so.${major}*)
    clscope_ask_llvm(components ${program} --components)
    list(FILTER components INCLUDE REGEX "^(frontend.*|option|plugins|profiledata|windowsdriver)$")
    clscope_ask_llvm(static_llvm ${program} --link-static --libfiles ${components})

    set(clang_libraries "")
    set(clang_is_shared FALSE)
    if(static_llvm AND EXISTS ${folder}/libclangFrontend.a AND NOT (CLSCOPE_SHARED_CLANG AND shared_clang))
        # Which of these exist depends on the version.
        foreach(name Frontend Driver Options Serialization Parse Sema APINotes AnalysisLifetimeSafety Analysis
                     Edit ASTMatchers AST Lex Basic Support)
            if(EXISTS ${folder}/libclang${name}.a)
                list(APPEND clang_libraries ${folder}/libclang${name}.a)
            endif()
        endforeach()
        list(APPEND clang_libraries ${static_llvm})
    elseif(shared_clang)
        clscope_ask_llvm(shared_llvm ${program} --link-shared --libfiles)
        list(GET shared_clang 0 clang_libraries)
        list(APPEND clang_libraries ${shared_llvm})
        set(clang_is_shared TRUE)
    endif()

    if(NOT clang_libraries OR NOT opencl_header OR NOT EXISTS ${clang_headers}/clang/AST/Expr.h)
        set(clang_problem "LLVM ${version} (${program}) lacks Clang's development files.")
        return(PROPAGATE clang_problem)
    endif()
    list(GET opencl_header 0 opencl_header)
    get_filename_component(CLANG_OPENCL_HEADERS ${opencl_header} DIRECTORY)
    return(PROPAGATE clang_problem clang_headers clang_libraries clang_is_shared CLANG_OPENCL_HEADERS)
endfunction()

function(clscope_has_clang result program)
    clscope_examine_clang(${program})
    if(clang_problem)
        message(STATUS "${clang_problem}")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

set(candidates llvm-config)
foreach(version RANGE ${CLSCOPE_NEWEST_CLANG} ${oldest_clang} -1)
    list(APPEND candidates llvm-config-${version})
endforeach()
find_program(LLVM_CONFIG NAMES ${candidates} VALIDATOR clscope_has_clang)
if(LLVM_CONFIG)
    clscope_examine_clang(${LLVM_CONFIG})
else()
    string(CONCAT clang_problem "The development files of Clang ${oldest_clang} to ${CLSCOPE_NEWEST_CLANG} "
           "(libclang-dev and llvm-dev) were not found.")
endif()
if(clang_problem)
    message(WARNING "${clang_problem} So clscope-compiler is not built, --check-kernels and --profile-kernels "
                    "will not work, and less is known about kernels' source.")
    return()
endif()

add_library(clscope_clang INTERFACE)
target_include_directories(clscope_clang SYSTEM INTERFACE ${clang_headers})
target_link_libraries(clscope_clang INTERFACE ${clang_libraries} Threads::Threads)
target_link_options(clscope_clang INTERFACE LINKER:--gc-sections LINKER:--as-needed)
if(NOT clang_is_shared)
    find_package(ZLIB REQUIRED)
    target_link_libraries(clscope_clang INTERFACE ZLIB::ZLIB PkgConfig::zstd ${CMAKE_DL_LIBS})
    find_library(TINFO_LIBRARY NAMES libtinfo.a tinfo) # LLVM needs it up to version 18.
    if(TINFO_LIBRARY)
        target_link_libraries(clscope_clang INTERFACE ${TINFO_LIBRARY})
    endif()
endif()

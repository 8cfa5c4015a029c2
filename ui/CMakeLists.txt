# Parsing Qt is most of the cost of a widget file, so every ui target shares one precompiled header.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(clscope_ui_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(clscope_ui_precompiled PRIVATE Qt6::Widgets)
target_precompile_headers(clscope_ui_precompiled PRIVATE precompiled.h)

function(clscope_use_widgets target)
    target_link_libraries(${target} PRIVATE Qt6::Widgets)
    target_precompile_headers(${target} REUSE_FROM clscope_ui_precompiled)
    # moc reads only the folder's own headers, so it need not wait for other libraries.
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
endfunction()

# clscope_ui_library(NAME DEPENDENCY...) makes the static library clscope_ui_NAME from its folder.
function(clscope_ui_library name)
    clscope_library(ui_${name} Qt6::Widgets ${ARGN})
    clscope_use_widgets(clscope_ui_${name})
endfunction()

# clscope_ui_tests(NAME DEPENDENCY...) is clscope_tests() for tests of widgets.
function(clscope_ui_tests name)
    clscope_tests(${name} ${ARGN})
    clscope_use_widgets(test_${name})
    # GCC accepts a precompiled header only if both or neither are optimised.
    target_compile_options(test_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt views/*/CMakeLists.txt)
foreach(folder ${folders})
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

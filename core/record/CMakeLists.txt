clscope_library(record clscope_devices clscope_session clscope_twin PkgConfig::dw PkgConfig::elf ${IBERTY_LIBRARY} ${CMAKE_DL_LIBS})
add_dependencies(clscope_record clscope_layer)

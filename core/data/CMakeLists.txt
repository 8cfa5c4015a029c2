clscope_library(data clscope_api clscope_base)
target_link_libraries(clscope_data PRIVATE PNG::PNG ${CSV_LIBRARY} PkgConfig::turbojpeg PkgConfig::zip PkgConfig::muparser)

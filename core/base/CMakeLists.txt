clscope_library(base fmt::fmt)
target_compile_definitions(clscope_base PRIVATE CLSCOPE_VERSION="${PROJECT_VERSION}")

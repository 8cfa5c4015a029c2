clscope_library(test_support Qt6::Test clscope_base)
target_compile_options(clscope_test_support PRIVATE -O0)
target_compile_definitions(clscope_test_support PRIVATE CLSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

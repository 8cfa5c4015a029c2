clscope_library(debug clscope_lab clscope_model clscope_twin)
add_subdirectory(printing)
add_subdirectory(dap)

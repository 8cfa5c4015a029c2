clscope_library(lab_data clscope_base)
target_link_libraries(clscope_lab_data PRIVATE PNG::PNG ${CSV_LIBRARY})

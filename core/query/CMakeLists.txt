clscope_library(query clscope_model)

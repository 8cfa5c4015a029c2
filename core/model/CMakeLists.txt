clscope_library(model clscope_api clscope_base)

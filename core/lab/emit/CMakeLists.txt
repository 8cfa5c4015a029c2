clscope_library(lab_emit clscope_lab)

clscope_ui_library(state clscope_ui_rows clscope_model $<TARGET_NAME_IF_EXISTS:clscope_findings>)

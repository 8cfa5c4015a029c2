if(CLSCOPE_GUI)
    clscope_ui_tests(lab_view clscope_ui_lab clscope_ui_start)
endif()

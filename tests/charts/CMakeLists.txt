if(CLSCOPE_GUI)
    clscope_ui_tests(charts clscope_ui_timeline clscope_ui_objects clscope_ui_compare)
endif()

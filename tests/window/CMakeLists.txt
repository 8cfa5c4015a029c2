clscope_ui_tests(window clscope_ui_window)
add_dependencies(test_window clscope-gui)

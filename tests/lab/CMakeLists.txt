clscope_tests(lab clscope_lab clscope_api)

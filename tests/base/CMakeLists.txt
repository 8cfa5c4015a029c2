clscope_tests(base clscope_base)

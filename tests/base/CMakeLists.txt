clscope_tests(base clscope_base clscope_twin)

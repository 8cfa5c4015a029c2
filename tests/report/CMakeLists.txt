clscope_tests(report clscope_model)

clscope_tests(record clscope_model)

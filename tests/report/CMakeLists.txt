clscope_tests(report)

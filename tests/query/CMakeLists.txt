clscope_tests(query clscope_query)

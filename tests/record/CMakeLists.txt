clscope_tests(record clscope_model)
add_dependencies(test_record other_layer)

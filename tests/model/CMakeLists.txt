clscope_tests(model clscope_model ${RAPIDCHECK_LIBRARY})

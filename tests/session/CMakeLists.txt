clscope_tests(session clscope_model ${RAPIDCHECK_LIBRARY})

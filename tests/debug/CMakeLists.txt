clscope_tests(debug clscope_report)

clscope_tests(share clscope_share)

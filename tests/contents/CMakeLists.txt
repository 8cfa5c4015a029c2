clscope_tests(contents clscope_compare)

add_test(NAME contents.score COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/score
         $<TARGET_FILE:clscope> ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/in_data)
set_tests_properties(contents.score PROPERTIES
    TIMEOUT 900 ENVIRONMENT OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd)

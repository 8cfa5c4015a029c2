clscope_tests(findings clscope_findings clscope_devices)

add_library(faulting_device MODULE faulting_device/layer.c)
clscope_uninstrumented(faulting_device)
target_compile_definitions(test_findings PRIVATE FAULTING_DEVICE="$<TARGET_FILE:faulting_device>")
add_dependencies(test_findings faulting_device)

add_test(NAME findings.score
         COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/score $<TARGET_FILE:clscope>)
add_test(NAME findings.reported COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/score
         $<TARGET_FILE:clscope> ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/reported)
set_tests_properties(findings.score findings.reported PROPERTIES
    TIMEOUT 900 ENVIRONMENT OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd)

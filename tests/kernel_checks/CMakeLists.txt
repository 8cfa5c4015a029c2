clscope_tests(kernel_checks)
add_dependencies(test_kernel_checks bench_kernel_checks)

add_test(NAME kernel_checks.score COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/score
         $<TARGET_FILE:clscope> ${PROJECT_SOURCE_DIR}/tests/programs/mistakes/in_kernels)
add_test(NAME kernel_checks.oclgrind COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/against_oclgrind
         $<TARGET_FILE:clscope> $<TARGET_FILE:program_run_kernels>)
set_tests_properties(kernel_checks.score kernel_checks.oclgrind PROPERTIES
    TIMEOUT 900 ENVIRONMENT OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd)
# These parts of the layer need no driver.
target_sources(test_kernel_checks PRIVATE
    ${PROJECT_SOURCE_DIR}/core/capture/user_cache.cpp ${PROJECT_SOURCE_DIR}/core/capture/instrument/value_masks.cpp)
target_link_libraries(test_kernel_checks PRIVATE clscope_api)

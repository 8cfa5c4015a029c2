clscope_library(lab_worker clscope_data clscope_twin)
target_link_libraries(clscope_lab_worker PRIVATE clscope_devices OpenCL::OpenCL Threads::Threads)

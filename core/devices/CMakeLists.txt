clscope_library(devices clscope_api clscope_base)
target_link_libraries(clscope_devices PRIVATE OpenCL::OpenCL nlohmann_json::nlohmann_json)

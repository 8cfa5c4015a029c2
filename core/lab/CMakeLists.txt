add_subdirectory(data)
add_subdirectory(worker)
clscope_library(lab clscope_lab_worker)
target_link_libraries(clscope_lab PRIVATE clscope_findings tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

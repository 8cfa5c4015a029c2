clscope_library(lab_tuning clscope_lab)
target_link_libraries(clscope_lab_tuning PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash Threads::Threads)

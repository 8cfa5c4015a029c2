clscope_library(session clscope_api clscope_base PkgConfig::zstd PkgConfig::xxhash nlohmann_json::nlohmann_json Threads::Threads)

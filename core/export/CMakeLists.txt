clscope_library(export clscope_report)
target_link_libraries(clscope_export PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 ${CSV_LIBRARY})

clscope_library(export clscope_findings clscope_model)
target_link_libraries(clscope_export PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 ${CSV_LIBRARY})
# These two write a few kilobytes, and optimising them would treble their time to compile.
set_source_files_properties(comparison_text.cpp html.cpp PROPERTIES COMPILE_OPTIONS -O0)

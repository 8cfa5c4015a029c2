clscope_library(report clscope_findings clscope_model nlohmann_json::nlohmann_json)
# Nothing here is hot, and optimising the JSON library's templates takes long.
target_compile_options(clscope_report PRIVATE -O0)

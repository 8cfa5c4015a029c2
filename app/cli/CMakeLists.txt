clscope_folder_sources(sources)
add_executable(clscope ${sources})
target_link_libraries(clscope PRIVATE CLI11::CLI11
    clscope_base
    clscope_export
    clscope_model
    clscope_record
    clscope_report
    clscope_devices
    clscope_lab_emit
    clscope_lab_printing
)
# Nothing here is hot, and optimising CLI11's templates would double the time of a build.
target_compile_options(clscope PRIVATE -O0)
target_precompile_headers(clscope PRIVATE <CLI/CLI.hpp> <fmt/format.h> <filesystem>)

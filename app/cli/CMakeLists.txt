clscope_folder_sources(sources)
add_executable(clscope ${sources})
target_link_libraries(clscope PRIVATE CLI11::CLI11
    clscope_base
    clscope_compare clscope_export
    clscope_model
    clscope_record
    clscope_report clscope_share
    clscope_devices
    clscope_debug_dap
    clscope_lab_emit
    clscope_lab_printing
)

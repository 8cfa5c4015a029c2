clscope_ui_library(window clscope_export
    clscope_ui_compare clscope_ui_devices clscope_ui_findings clscope_ui_inspector clscope_ui_lab
    clscope_ui_memory clscope_ui_source_pane clscope_ui_start clscope_ui_summary clscope_ui_tables
    clscope_ui_timeline clscope_ui_trace
)

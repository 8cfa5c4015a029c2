clscope_ui_library(charts clscope_ui_state Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY})

clscope_ui_library(source clscope_ui_widgets ${QSCINTILLA_LIBRARY})

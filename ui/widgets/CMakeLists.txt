clscope_ui_library(widgets clscope_ui_state clscope_report Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(clscope_ui_widgets icons PREFIX / BASE ${resources} FILES ${icons} ${resources}/clscope.svg)

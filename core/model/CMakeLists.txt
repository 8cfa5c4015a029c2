clscope_library(model clscope_api clscope_data clscope_session)
file(GLOB replay CONFIGURE_DEPENDS replay/*.cpp replay/*.h)
target_sources(clscope_model PRIVATE ${replay})

clscope_library(findings clscope_query clscope_model clscope_twin)
file(GLOB parts CONFIGURE_DEPENDS rules/*.cpp causes/*.cpp causes/*.h)
target_sources(clscope_findings PRIVATE ${parts})

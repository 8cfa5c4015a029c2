clscope_library(model clscope_api clscope_data clscope_session clscope_twin)
file(GLOB replay CONFIGURE_DEPENDS replay/*.cpp replay/*.h)
target_sources(clscope_model PRIVATE ${replay})

# Replay runs a dozen small functions of these files for each call, which one unit lets the compiler inline.
set_target_properties(clscope_model PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(clscope_model PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200 --param=max-inline-insns-auto=60>)

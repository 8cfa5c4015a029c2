clscope_library(judges clscope_twin)
set_target_properties(clscope_judges PROPERTIES POSITION_INDEPENDENT_CODE ON) # The layer links it.

clscope_library(twin)
set_target_properties(clscope_twin PROPERTIES POSITION_INDEPENDENT_CODE ON) # The layer links it.

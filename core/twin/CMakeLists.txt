clscope_library(twin clscope_api Threads::Threads)
set_target_properties(clscope_twin PROPERTIES POSITION_INDEPENDENT_CODE ON) # The layer links it.

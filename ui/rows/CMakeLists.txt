# Filtering and sorting millions of rows: no Qt, and fully optimised.
clscope_library(ui_rows clscope_model)

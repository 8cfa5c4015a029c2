clscope_tests(export clscope_compare clscope_export SQLite::SQLite3 ${CSV_LIBRARY})

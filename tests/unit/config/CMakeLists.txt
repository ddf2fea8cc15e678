tidepool_test(tidepool_config_test
  SOURCES
    check_report_test.cpp
    field_section_test.cpp
    game_file_test.cpp
    loading.cpp
    pool_section_test.cpp
    record_section_test.cpp
    table_forms_test.cpp
    table_mistakes_test.cpp
    text_file_test.cpp
  LIBRARIES tidepool_config
  LABEL unit)

if(NOT TARGET tidepool-view)
  return()
endif()

tidepool_test(view_test
  SOURCES logic_test.cpp session_test.cpp window_test.cpp
  LIBRARIES tidepool_test_child tidepool_view_model tidepool_test_support PkgConfig::TidepoolView
  LABEL feel)
target_compile_definitions(view_test PRIVATE TIDEPOOL_VIEW="$<TARGET_FILE:tidepool-view>")
# SDL's flags differ from those that the headers were precompiled with.
set_target_properties(view_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
add_dependencies(view_test tidepool-view)

tidepool_library(tidepool_transcript transcript.cpp)
target_link_libraries(tidepool_transcript PUBLIC tidepool_journal)

tidepool_program(tidepool-freeze freeze.cpp)
set_target_properties(tidepool-freeze PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(tidepool-freeze PRIVATE tidepool_transcript tidepool_test_support tidepool_bots)
foreach(target tidepool_transcript tidepool-freeze)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

tidepool_test(release_test SOURCES release_test.cpp LIBRARIES tidepool_transcript LABEL release)
target_compile_definitions(release_test PRIVATE TIDEPOOL_RELEASES="${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET tidepool-view)
  find_package(Python3 REQUIRED)
  add_test(NAME Release.AllThatWasOfferedStillIs
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/surface ${PROJECT_BINARY_DIR})
  add_dependencies(tidepool_tests tidepool-soak)
  set_tests_properties(Release.AllThatWasOfferedStillIs PROPERTIES LABELS release)
endif()

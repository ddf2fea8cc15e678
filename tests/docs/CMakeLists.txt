# The programs that the docs print. tests/process runs them, and checks that the docs print them as they are.
foreach(side server client)
  tidepool_program(tidepool-docs-${side} ${side}.cpp)
  set_target_properties(tidepool-docs-${side} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_link_libraries(tidepool-docs-${side} PRIVATE tidepool::${side})
endforeach()

# The pieces that the docs print, which must compile.
tidepool_library(tidepool_docs_pieces dash.cpp lists.cpp outfit.cpp soak.cpp)
target_link_libraries(tidepool_docs_pieces PRIVATE tidepool::testing)

tidepool_library(tidepool_client
  mirror/array_set.cpp
  mirror/inbox.cpp
  mirror/life_table.cpp
  mirror/list_table.cpp
  mirror/list_views.cpp
  mirror/mirror.cpp
  mirror/motion_history.cpp
  mirror/placement.cpp
  mirror/presenter.cpp
  mirror/receipts.cpp
  mirror/report.cpp
  mirror/views.cpp
  session/client.cpp
  session/connection.cpp)
add_library(tidepool::client ALIAS tidepool_client)
target_include_directories(tidepool_client PUBLIC include)
target_link_libraries(tidepool_client PUBLIC tidepool_common)

add_subdirectory(local)
add_subdirectory(apps)

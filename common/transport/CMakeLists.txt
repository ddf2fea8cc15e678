target_sources(tidepool_common PRIVATE
  memory/lane.cpp
  memory/link_end.cpp
  memory/memory_link.cpp)

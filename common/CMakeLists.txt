tidepool_library(tidepool_common
  base/math.cpp
  base/result.cpp
  base/text.cpp
  manifest/field_codec.cpp
  manifest/manifest.cpp
  manifest/validate.cpp)
target_include_directories(tidepool_common PUBLIC include)

add_subdirectory(transport)

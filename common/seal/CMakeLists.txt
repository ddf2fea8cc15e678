target_sources(tidepool_common PRIVATE
  cipher.cpp
  key_exchange.cpp
  keys.cpp
  sealed_transport.cpp
  secret_text.cpp
  token.cpp)
target_link_libraries(tidepool_common PRIVATE PkgConfig::Sodium)

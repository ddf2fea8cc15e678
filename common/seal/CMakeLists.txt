target_sources(tidepool_common PRIVATE
  admin_token.cpp
  cipher.cpp
  key_exchange.cpp
  keys.cpp
  sealed_transport.cpp
  secret_text.cpp
  token.cpp)
tidepool_uses(tidepool_common tidepool_sodium)

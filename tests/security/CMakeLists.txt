tidepool_test(security_test
  SOURCES admission_test.cpp cipher_test.cpp programs_test.cpp encrypted_link_test.cpp takeover_test.cpp token_test.cpp
    secure_rig.cpp wire_test.cpp ../support/allocations.cpp
  LIBRARIES tidepool_test_child tidepool_test_support
  LABEL security)
target_compile_definitions(security_test PRIVATE TIDEPOOL_CTL="$<TARGET_FILE:tidepool-ctl>")
add_dependencies(security_test tidepool-ctl)

target_sources(tidepool_common PRIVATE definitions.cpp gates.cpp init_states.cpp machine.cpp roster.cpp)

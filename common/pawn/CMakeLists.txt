target_sources(tidepool_common PRIVATE pawn_step.cpp snapshot.cpp stepper.cpp weapon.cpp)

cmake_minimum_required(VERSION 3.25)
project(c_client LANGUAGES C)

if(NOT TARGET tidepool::c)
  find_package(tidepool 0.2 REQUIRED COMPONENTS c)
endif()

add_executable(c-client main.c)
target_link_libraries(c-client PRIVATE tidepool::c)
set_target_properties(c-client PROPERTIES C_STANDARD 99)

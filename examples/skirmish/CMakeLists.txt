cmake_minimum_required(VERSION 3.25)
project(skirmish LANGUAGES CXX)

if(NOT TARGET tidepool::client)
  find_package(tidepool 0.2 REQUIRED COMPONENTS client server)
endif()

add_executable(skirmish main.cpp)
target_link_libraries(skirmish PRIVATE tidepool::server tidepool::client)

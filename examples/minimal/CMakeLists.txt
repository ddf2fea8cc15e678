cmake_minimum_required(VERSION 3.25)
project(minimal LANGUAGES CXX)

if(NOT TARGET tidepool::client)
  find_package(tidepool 0.2 REQUIRED COMPONENTS client)
endif()

add_executable(minimal-client main.cpp)
target_link_libraries(minimal-client PRIVATE tidepool::client)

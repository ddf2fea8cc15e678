cmake_minimum_required(VERSION 3.25)
project(roundup LANGUAGES CXX)

if(NOT TARGET tidepool::client)
  find_package(tidepool 0.2 REQUIRED COMPONENTS client server testing)
endif()

add_executable(roundup-server server.cpp)
target_link_libraries(roundup-server PRIVATE tidepool::server)

add_executable(roundup-client client.cpp)
target_link_libraries(roundup-client PRIVATE tidepool::client)

add_executable(roundup-soak soak.cpp)
target_link_libraries(roundup-soak PRIVATE tidepool::testing)
